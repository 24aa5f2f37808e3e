// Baseline: the minimum cost of simulating the datapath. It has no SystemC kernel, no bus, no shell
// (the logic around the datapath) and only one clock. The lanes (parallel cipher cores) never wait
// for input or output. It links the same Verilated model as the shipped design.
#include <Vdesign.h>

#include "sw/bench/workload.h"

using namespace rc1000::bench;

namespace {

void edge(Vdesign& model) {
  model.clk_i = 0;
  model.eval();
  model.clk_i = 1;
  model.eval();
}

void process(Vdesign& model, Workload& workload) {
  model.rst_ni = 0;
  edge(model);
  model.rst_ni = 1;
  model.key_valid_i = 1;
  model.counter_load_i = kAllLanes;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    model.counter_i[lane * kBlockWords] = Workload::first_counter(lane);
  }
  edge(model);
  model.key_valid_i = model.counter_load_i = 0;
  model.in_valid_i = model.out_ready_i = kAllLanes;

  // The lanes run in lockstep, so they share one index.
  for (std::uint32_t first = 0; first < kLaneBlocks * kBlockWords; first += kBlockWords) {
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      for (unsigned n = 0; n < kBlockWords; ++n) {
        model.in_data_i[port_word(lane, n)] = __builtin_bswap32(workload.bank(lane)[first + n]);
      }
    }
    do {
      edge(model);
    } while (model.out_valid_o == 0);
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      for (unsigned n = 0; n < kBlockWords; ++n) {
        workload.bank(lane)[first + n] = __builtin_bswap32(model.out_data_o[port_word(lane, n)]);
      }
    }
    edge(model);
  }
}

}  // namespace

int main() {
  VerilatedContext context;
  context.threads(1);
  Vdesign model(&context);
  Workload workload;
  return workload.measure([&] { process(model, workload); });
}
