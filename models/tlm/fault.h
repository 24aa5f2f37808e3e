// One kind of deliberately injected fault, at one location in a device model.
//
// Each Fault has a separate random sequence, which advances only at events that occur in every
// simulation mode. So a seed gives the same faults with or without speed optimisations (shortcuts)
// or a trace.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "base/bits.h"
#include "models/tlm/kernel_time.h"
#include "traces/recorder/recorder.h"

namespace rc1000 {

// Probabilities are in billionths.
inline constexpr std::uint64_t kCertain = 1'000'000'000;

// Lets a schedule (docs/stress.md) replace one occurrence of a latency. A model calls it once for
// each occurrence. By default it returns `usual`.
class Latency {
 public:
  using Choose = std::function<Picoseconds(Picoseconds usual, const Cause& cause)>;

  Latency() = default;
  explicit Latency(Choose choose) : choose_(std::move(choose)) {}

  Picoseconds operator()(Picoseconds usual, const Cause& cause) const {
    return choose_ ? choose_(usual, cause) : usual;
  }

 private:
  Choose choose_;
};

class Fault {
 public:
  struct Plan {
    std::string name;  // the name of its setting
    std::uint64_t probability = 0;
    std::uint64_t seed = 0;
    Picoseconds longest_delay = 1;
    Window window;
    std::uint64_t limit = UINT64_MAX;  // maximum number of injections
    std::string where;                 // as in "on node 3, "; empty if there is one node
    unsigned node = 0;
    // Optional. Whether a schedule or the program has chosen this opportunity.
    std::function<bool()> is_chosen = {};
  };

  // A default-constructed Fault is never injected.
  Fault() = default;
  explicit Fault(Plan plan) : plan_(std::move(plan)) {}

  // Decides whether to inject the fault. Call it exactly once at each point where the fault can
  // occur.
  bool should_inject() {
    if (plan_.is_chosen && plan_.is_chosen()) return true;
    if (plan_.probability == 0 || injections_ == plan_.limit || !plan_.window.contains(now()))
      return false;
    const bool hit = below(kCertain) < plan_.probability;
    injections_ += hit ? 1 : 0;
    return hit;
  }

  // Random values from this fault's sequence: a number less than `bound`, and a delay.
  std::uint64_t below(std::uint64_t bound) { return scramble(plan_.seed + ++draws_) % bound; }
  Picoseconds delay() { return 1 + below(plan_.longest_delay); }

  // Reports the fault as it takes effect. Returns the id of its trace record, or 0 without a trace.
  std::uint64_t announce(Recorder& recorder, const FaultSite& site,
                         const std::string& effect) const {
    return recorder.inject(plan_.name, plan_.where + effect, plan_.node, site, now());
  }

 private:
  Plan plan_;
  std::uint64_t draws_ = 0;
  std::uint64_t injections_ = 0;
};

}  // namespace rc1000
