// Tells when a program does nothing but repeat itself.
//
// It counts the calls that repeat a recent one while nothing else can change.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

namespace rc1000::platform {

class PollWatch {
 public:
  // `may_change` is asked now and then: has anything moved since it was last asked, or could it?
  explicit PollWatch(std::function<bool()> may_change) : may_change_(std::move(may_change)) {}

  // `call` stands for whatever tells one call from another. Returns the length of the streak.
  std::uint64_t note(std::uint64_t call, unsigned weight);
  void progressed() { streak_ = next_look_ = 0; }

 private:
  std::function<bool()> may_change_;
  std::array<std::uint64_t, 16> recent_{};  // different calls, in a ring
  std::size_t novelties_ = 0;
  std::uint64_t streak_ = 0;
  std::uint64_t next_look_ = 0;
};

}  // namespace rc1000::platform
