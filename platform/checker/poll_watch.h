// Detects a program that only repeats the same calls.
//
// It counts the calls that repeat a recent call while the machine's state cannot change.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

namespace rc1000::platform {

class PollWatch {
 public:
  // `may_change` is called periodically. It returns whether the machine's state has changed since
  // the previous call, or still could.
  explicit PollWatch(std::function<bool()> may_change) : may_change_(std::move(may_change)) {}

  // `call` is a hash that identifies the call. Returns the weighted count of consecutive repeats.
  std::uint64_t note(std::uint64_t call, unsigned weight);
  void progressed() { streak_ = last_check_ = 0; }

 private:
  std::function<bool()> may_change_;
  std::array<std::uint64_t, 16> recent_{};  // a ring of the hashes of recent distinct calls
  std::size_t distinct_calls_ = 0;
  std::uint64_t streak_ = 0;
  std::uint64_t last_check_ = 0;
};

}  // namespace rc1000::platform
