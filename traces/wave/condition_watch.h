// Finds the first time at which a waveform's trigger of the form SIGNAL==VALUE holds. If several
// paths end in SIGNAL, any of them can satisfy it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/triggers.h"
#include "traces/wave/wave_file.h"

namespace rc1000::traces {

class ConditionWatch {
 public:
  // The condition counts only within `window`.
  ConditionWatch(trigger::Condition condition, const Window& window)
      : condition_(std::move(condition)), window_(window) {}

  // Call this for every signal. If it returns true, also call watch() with the signal's net.
  bool applies_to(const Declaration& declaration);
  void watch(const Declaration& declaration);

  // Changes may arrive in any order.
  void set(std::uint32_t net, Picoseconds time, const std::uint32_t* words) {
    if (net < values_.size() && !values_[net].empty()) note(net, time, words);
  }
  // Call this when every change before `limit` has arrived.
  std::optional<Picoseconds> first_match_before(Picoseconds limit);

  // Why the condition cannot hold for any signal that has been declared, or else empty.
  std::string problem() const;

 private:
  std::optional<std::vector<std::uint32_t>> value_for(const Declaration& declaration) const;
  void note(std::uint32_t net, Picoseconds time, const std::uint32_t* words);

  trigger::Condition condition_;
  Window window_;
  std::vector<std::vector<std::uint32_t>> values_;  // by net; empty unless it is watched
  std::map<std::pair<Picoseconds, std::uint32_t>, bool> changes_;  // by time and net
  std::map<std::uint32_t, bool> matches_;                          // by net, before those changes
  std::vector<std::string> names_;                                 // the last part of every path
  std::string misfit_;
};

}  // namespace rc1000::traces
