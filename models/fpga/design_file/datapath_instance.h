// Part of each design file (a shared library with the Verilated RTL). Implements the design ABI and
// the clock loop for a datapath, which is RTL that processes streams of 128-bit blocks. Each stream
// is a lane, and has one bit in each handshake signal.
#pragma once

#include <rc1000/design.h>

#include <cstdint>
#include <cstring>

#include "models/fpga/design_file/rtl_instance.h"

namespace rc1000::design_file {

// Verilator stores a wide port as 32-bit words, the least significant first. The ABI has bytes, the
// most significant first.
template <std::size_t kBytes>
void to_words(const std::uint8_t (&bytes)[kBytes], std::uint32_t* words) {
  for (std::size_t i = 0; i < kBytes / 4; ++i) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes + kBytes - 4 * (i + 1), sizeof word);
    words[i] = __builtin_bswap32(word);
  }
}

template <std::size_t kBytes>
void to_bytes(const std::uint32_t* words, std::uint8_t (&bytes)[kBytes]) {
  for (std::size_t i = 0; i < kBytes / 4; ++i) {
    const std::uint32_t word = __builtin_bswap32(words[i]);
    std::memcpy(bytes + kBytes - 4 * (i + 1), &word, sizeof word);
  }
}

template <typename Model>
class DatapathInstance : public RtlInstance<Model> {
 public:
  using RtlInstance<Model>::RtlInstance;

  std::uint64_t clock(rc1000_datapath_ports& ports, std::uint64_t edges,
                      std::uint32_t flags) noexcept {
    std::uint64_t edges_run = 0;
    ports.key_taken = ports.in_taken = ports.out_given = ports.stalled = 0;
    this->guarded([&] {
      this->choose_evaluation(flags);
      drive(ports);
      const bool may_skip_idle =
          (flags & RC1000_CLOCK_NO_IDLE_SKIP) == 0 && ports.counter_load == 0;
      edges_run = run(ports, edges, may_skip_idle);
      ports.idle = model_.idle_o;
    });
    return edges_run;
  }

 private:
  using RtlInstance<Model>::model_;

  static constexpr const char* kIdleViolation =
      "out_valid_o changed by itself while idle_o was high; hold idle_o low while a block is on "
      "its way";
  static constexpr unsigned kLanes = sizeof(Model::in_data_i) / RC1000_BLOCK_BYTES;
  static constexpr unsigned kBlockWords = RC1000_BLOCK_BYTES / 4;

  void drive(const rc1000_datapath_ports& ports) {
    this->drive_reset(ports.reset != 0);
    model_.key_valid_i = ports.key_valid;
    model_.counter_load_i = ports.counter_load;
    model_.in_valid_i = ports.in_valid;
    model_.out_ready_i = ports.out_ready;
    if (ports.key_valid != 0) {
      model_.key_size_i = ports.key_size;
      to_words(ports.key, model_.key_i.data());
    }
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      if ((ports.counter_load >> lane & 1U) != 0) {
        to_words(ports.counter[lane], &model_.counter_i[lane * kBlockWords]);
      }
      if ((ports.in_valid >> lane & 1U) != 0) {
        to_words(ports.in_data[lane], &model_.in_data_i[lane * kBlockWords]);
      }
    }
  }

  std::uint64_t run(rc1000_datapath_ports& ports, std::uint64_t edges, bool may_skip_idle) {
    for (std::uint64_t cycle = 0; cycle < edges; ++cycle) {
      const std::uint64_t time_ps = ports.time_ps + cycle * ports.period_ps;
      // The inputs are new only in the first cycle.
      const bool was_high = model_.clk_i != 0;
      const bool fall_needs_evaluation = this->set_clock(model_.clk_i, false);
      if (cycle == 0 && fall_needs_evaluation && was_high) this->evaluate_with_high_clock(time_ps);
      if (cycle == 0 || fall_needs_evaluation) this->evaluate(time_ps, cycle, 0);
      if (is_busy()) {
        this->rise(time_ps + ports.period_ps, cycle);
        continue;
      }
      const unsigned key_taken = model_.key_valid_i & model_.key_ready_o;
      const unsigned in_taken = model_.in_valid_i & model_.in_ready_o;
      const unsigned out_given = model_.out_valid_o & model_.out_ready_i;
      const bool handshake = (key_taken | in_taken | out_given) != 0;
      const bool skips_idle = may_skip_idle && model_.idle_o && !handshake;
      count_stalls(ports, skips_idle ? edges - cycle : 1);
      if (handshake) {
        ports.key_taken = key_taken;
        ports.in_taken = in_taken;
        ports.out_given = out_given;
        for (unsigned lane = 0; lane < kLanes; ++lane) {
          if ((out_given >> lane & 1U) == 0) continue;
          to_bytes(&model_.out_data_o[lane * kBlockWords], ports.out_data[lane]);
        }
        this->rise(time_ps + ports.period_ps, cycle);
        return cycle + 1;
      }
      const bool must_stay_idle = model_.idle_o && ports.reset == 0 && ports.counter_load == 0;
      const unsigned out_valid_before = model_.out_valid_o;
      this->rise(time_ps + ports.period_ps, cycle);
      if (must_stay_idle && model_.out_valid_o != out_valid_before) throw RtlStop(kIdleViolation);
      if (skips_idle) break;
    }
    return edges;
  }

  // Fast path: the core is busy and no handshake can occur in this cycle, so the handshake and
  // stall checks can be skipped.
  bool is_busy() const {
    return (model_.in_ready_o | model_.out_valid_o | model_.idle_o | model_.key_valid_i) == 0;
  }

  void count_stalls(rc1000_datapath_ports& ports, std::uint64_t edges) const {
    const unsigned starved = model_.in_ready_o & ~model_.in_valid_i;
    const unsigned blocked = model_.out_valid_o & ~model_.out_ready_i;
    if ((starved | blocked) == 0) return;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      if (ports.stalled == 0) ports.starved[lane] = ports.blocked[lane] = 0;
      ports.starved[lane] += (starved >> lane & 1U) * edges;
      ports.blocked[lane] += (blocked >> lane & 1U) * edges;
    }
    ports.stalled |= starved | blocked;
  }
};

template <typename Model>
rc1000_design as_datapath(rc1000_design design) {
  using Instance = DatapathInstance<Model>;
  design.kind = RC1000_DESIGN_DATAPATH;
  design.clock_datapath = [](rc1000_instance* instance, rc1000_datapath_ports* ports,
                             std::uint64_t edges, std::uint32_t flags) {
    return reinterpret_cast<Instance*>(instance)->clock(*ports, edges, flags);
  };
  return with_instances<Instance>(design);
}

}  // namespace rc1000::design_file
