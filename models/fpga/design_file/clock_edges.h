// Part of each design file (a shared library with the Verilated RTL). Iterates over the edges of an
// rc1000_clock, without a division per edge.
#pragma once

#include <rc1000/design.h>

#include <cstdint>

namespace rc1000::design_file {

class ClockEdges {
 public:
  // next() is initially the first edge after `time_ps`.
  ClockEdges(const rc1000_clock& clock, std::uint64_t time_ps)
      : hz_(clock.hz), period_(kSecond / hz_), fraction_(kSecond % hz_) {
    const __uint128_t rises = static_cast<__uint128_t>(time_ps - clock.origin_ps) * hz_ / kSecond;
    const __uint128_t scaled = rises * kSecond + hz_ - 1;
    rise_ = clock.origin_ps + static_cast<std::uint64_t>(scaled / hz_);
    remainder_ = static_cast<std::uint64_t>(scaled % hz_);
    had_risen_ = rises > 0;
    begin_period();
    if (next_ <= time_ps) advance();
  }

  // Whether the clock had a rising edge by `time_ps`. After a change of rate, the signal keeps its
  // previous level until the first falling edge.
  bool had_risen() const { return had_risen_; }

  std::uint64_t next() const { return next_; }
  bool next_rises() const { return next_ == rise_; }

  void advance() {
    if (next_rises()) {
      begin_period();
    } else {
      next_ = rise_;
    }
  }

 private:
  static constexpr std::uint64_t kSecond = 1'000'000'000'000;

  void begin_period() {
    remainder_ += fraction_;
    const bool carries = remainder_ >= hz_;
    remainder_ -= carries ? hz_ : 0;
    const std::uint64_t length = period_ + (carries ? 1 : 0);
    next_ = rise_ + length / 2;
    rise_ += length;
  }

  std::uint64_t hz_;
  std::uint64_t period_;    // in whole picoseconds
  std::uint64_t fraction_;  // the rest of the period, in units of 1/hz_ ps
  std::uint64_t remainder_ = 0;
  std::uint64_t rise_ = 0;
  std::uint64_t next_ = 0;
  bool had_risen_ = false;
};

}  // namespace rc1000::design_file
