// Inside a design file: a Verilated datapath behind the design ABI, with the hot loop.
#pragma once

#include <rc1000/design.h>
#include <verilated.h>

#include <cstdint>
#include <cstring>
#include <exception>
#include <optional>
#include <string>

#include "models/fpga/design_file/signal_tap.h"

namespace rc1000::design_file {

// Verilator holds a wide port as 32-bit words, the least significant first. The ABI has bytes, the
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
class DatapathInstance {
 public:
  static constexpr unsigned kLanes = sizeof(Model::in_data_i) / RC1000_BLOCK_BYTES;

  ~DatapathInstance() { make_current(); }

  const char* error() const { return error_.empty() ? nullptr : error_.c_str(); }

  void watch(const rc1000_signal_sink* sink) noexcept {
    guarded([&] {
      tap_.reset();
      if (sink == nullptr) return;
      model_.eval();
      tap_.emplace(model_, *sink);
    });
  }

  std::uint64_t clock(rc1000_datapath_ports& ports, std::uint64_t edges,
                      std::uint32_t flags) noexcept {
    std::uint64_t given = 0;
    ports.key_taken = ports.in_taken = ports.out_given = ports.stalled = 0;
    guarded([&] {
      drive(ports);
      const bool may_rest =
          (flags & RC1000_CLOCK_NEVER_REST) == 0 && ports.reset == 0 && ports.counter_load == 0;
      given = run(ports, edges, may_rest);
      ports.idle = model_.idle_o;
    });
    return given;
  }

 private:
  static constexpr unsigned kBlockWords = RC1000_BLOCK_BYTES / 4;

  struct Context : VerilatedContext {
    Context() {
      threads(1);
      traceEverOn(true);
    }
  };

  // Verilator's runtime works on the context that the thread used last, even to destroy a model,
  // and that may be another instance's.
  void make_current() { Verilated::threadContextp(&context_); }

  template <typename Action>
  void guarded(Action action) noexcept {
    if (!error_.empty()) return;
    make_current();
    try {
      action();
    } catch (const std::exception& stop) {
      error_ = stop.what();
    }
  }

  void drive(const rc1000_datapath_ports& ports) {
    model_.rst_ni = ports.reset == 0;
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

  std::uint64_t run(rc1000_datapath_ports& ports, std::uint64_t edges, bool may_rest) {
    for (std::uint64_t cycle = 0; cycle < edges; ++cycle) {
      evaluate(cycle, 0);
      const unsigned key_taken = model_.key_valid_i & model_.key_ready_o;
      const unsigned in_taken = model_.in_valid_i & model_.in_ready_o;
      const unsigned out_given = model_.out_valid_o & model_.out_ready_i;
      const bool handshake = (key_taken | in_taken | out_given) != 0;
      const bool rests = may_rest && model_.idle_o && !handshake;
      count_stalls(ports, rests ? edges - cycle : 1);
      if (handshake) {
        ports.key_taken = key_taken;
        ports.in_taken = in_taken;
        ports.out_given = out_given;
        for (unsigned lane = 0; lane < kLanes; ++lane) {
          if ((out_given >> lane & 1U) == 0) continue;
          to_bytes(&model_.out_data_o[lane * kBlockWords], ports.out_data[lane]);
        }
        evaluate(cycle, 1);
        return cycle + 1;
      }
      evaluate(cycle, 1);
      if (rests) break;
    }
    return edges;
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

  void evaluate(std::uint64_t cycle, std::uint32_t clock) {
    model_.clk_i = clock;
    model_.eval();
    if (tap_) tap_->sample(cycle, clock);
  }

  Context context_;
  Model model_{&context_};
  std::optional<SignalTap> tap_;
  std::string error_;
};

// Fills in the calls and the lanes of a design that the build has described.
template <typename Model>
rc1000_design with_datapath(rc1000_design design) {
  using Instance = DatapathInstance<Model>;
  design.abi = RC1000_DESIGN_ABI;
  design.size = sizeof design;
  design.kind = RC1000_DESIGN_DATAPATH;
  design.lanes = Instance::kLanes;
  design.create = []() -> rc1000_instance* {
    try {
      return reinterpret_cast<rc1000_instance*>(new Instance);
    } catch (const std::exception&) {
      return nullptr;
    }
  };
  design.destroy = [](rc1000_instance* instance) { delete reinterpret_cast<Instance*>(instance); };
  design.error = [](const rc1000_instance* instance) {
    return reinterpret_cast<const Instance*>(instance)->error();
  };
  design.watch = [](rc1000_instance* instance, const rc1000_signal_sink* sink) {
    reinterpret_cast<Instance*>(instance)->watch(sink);
  };
  design.clock_datapath = [](rc1000_instance* instance, rc1000_datapath_ports* ports,
                             std::uint64_t edges, std::uint32_t flags) {
    return reinterpret_cast<Instance*>(instance)->clock(*ports, edges, flags);
  };
  return design;
}

}  // namespace rc1000::design_file
