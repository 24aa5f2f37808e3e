// Drives the Verilated datapath with no SystemC kernel, no bus, no shell (the logic around the
// datapath) and only one clock. The lanes (parallel cipher cores) never wait for input or output.
#pragma once

#include "sw/bench/workload.h"

namespace rc1000::bench {

// `evaluate` is called after each change of the clock.
template <typename Model, typename Evaluate>
void run_bare_loop(Model& model, Workload& workload, Evaluate evaluate) {
  const auto cycle = [&] {
    model.clk_i = 0;
    evaluate();
    model.clk_i = 1;
    evaluate();
  };
  model.rst_ni = 0;
  cycle();
  model.rst_ni = 1;
  model.key_valid_i = 1;
  model.counter_load_i = kAllLanes;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    model.counter_i[lane * kBlockWords] = workload.first_counter(lane);
  }
  cycle();
  model.key_valid_i = model.counter_load_i = 0;
  model.in_valid_i = model.out_ready_i = kAllLanes;

  // The lanes run in lockstep, so they share one index.
  for (std::uint32_t first = 0; first < workload.lane_blocks() * kBlockWords;
       first += kBlockWords) {
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      for (unsigned n = 0; n < kBlockWords; ++n) {
        model.in_data_i[port_word(lane, n)] = __builtin_bswap32(workload.bank(lane)[first + n]);
      }
    }
    do {
      cycle();
    } while (model.out_valid_o == 0);
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      for (unsigned n = 0; n < kBlockWords; ++n) {
        workload.bank(lane)[first + n] = __builtin_bswap32(model.out_data_o[port_word(lane, n)]);
      }
    }
    cycle();
  }
}

}  // namespace rc1000::bench
