// Simulated time, and clocks as arithmetic. No clock here makes events, so idle time is free.
#pragma once

#include <cstdint>
#include <limits>
#include <numeric>

#include "traces/window.h"

namespace rc1000 {

using Hertz = std::uint64_t;
using Edge = std::uint64_t;  // a rising edge of one clock, counted from the start of the run

inline constexpr Edge kNever = std::numeric_limits<Edge>::max();

// a * b / c, rounded down or up, without overflow in between.
constexpr std::uint64_t scale_down(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(a) * b / c);
}
constexpr std::uint64_t scale_up(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  return static_cast<std::uint64_t>((static_cast<__uint128_t>(a) * b + c - 1) / c);
}

// Every edge is placed from one origin, so a period that is no whole number of picoseconds, such
// as 70 MHz's, does not drift.
class Clock {
 public:
  explicit Clock(Hertz rate) : rate_(rate) {}

  Hertz rate() const { return rate_; }
  Picoseconds tuned_at() const { return origin_time_; }

  // The edge's true time, rounded up. The edge must not be from before the last retune().
  Picoseconds time_of(Edge edge) const {
    return origin_time_ + scale_up(edge - origin_edge_, kSecond, rate_);
  }

  // The falling edge before it.
  Picoseconds halfway_to(Edge edge) const {
    return std::midpoint(time_of(edge - 1), time_of(edge));
  }

  // The last edge at or before `time`.
  Edge edge_by(Picoseconds time) const {
    return origin_edge_ + scale_down(time - origin_time_, rate_, kSecond);
  }

  // The first edge that can sample what changes at `time`. One at that very time is too early.
  Edge edge_after(Picoseconds time) const { return edge_by(time) + 1; }

  // The whole periods that cover `duration`.
  std::uint64_t cycles_for(Picoseconds duration) const {
    return duration != 0 ? scale_up(duration, rate_, kSecond) : 0;
  }

  // The next edge comes one new period after `now`. Edges keep their numbers.
  void retune(Hertz rate, Picoseconds now) {
    origin_edge_ = edge_by(now);
    origin_time_ = now;
    rate_ = rate;
  }

 private:
  Hertz rate_;
  Edge origin_edge_ = 0;
  Picoseconds origin_time_ = 0;
};

}  // namespace rc1000
