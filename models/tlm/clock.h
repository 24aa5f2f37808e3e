// Clocks whose edge times are computed. They generate no events, so idle time costs nothing to
// simulate.
#pragma once

#include <cstdint>
#include <limits>
#include <numeric>

#include "base/ratio.h"
#include "base/time.h"

namespace rc1000 {

using Hertz = std::uint64_t;
using Edge = std::uint64_t;  // a rising edge of one clock, counted from the start of the run

inline constexpr Edge kNever = std::numeric_limits<Edge>::max();

// Every edge's time is computed from one origin, so a period that is not a whole number of
// picoseconds, such as that of 70 MHz, does not accumulate rounding errors.
class Clock {
 public:
  explicit Clock(Hertz rate) : rate_(rate) {}

  Hertz rate() const { return rate_; }
  Picoseconds tuned_at() const { return origin_time_; }

  // The edge's true time, rounded up. The edge must not be from before the last retune().
  Picoseconds time_of(Edge edge) const { return origin_time_ + period_.up(edge - origin_edge_); }

  // The time of the falling edge before `edge`.
  Picoseconds halfway_to(Edge edge) const {
    return std::midpoint(time_of(edge - 1), time_of(edge));
  }

  // The last edge at or before `time`.
  Edge edge_by(Picoseconds time) const {
    return origin_edge_ + frequency_.down(time - origin_time_);
  }

  // The first edge that can sample what changes at `time`. An edge at exactly `time` samples the
  // old value.
  Edge edge_after(Picoseconds time) const { return edge_by(time) + 1; }

  // The number of periods in `duration`, rounded up.
  std::uint64_t cycles_for(Picoseconds duration) const { return frequency_.up(duration); }

  // Changes the frequency. The next edge comes one new period after `now`. Edges keep their
  // numbers.
  void retune(Hertz rate, Picoseconds now) {
    origin_edge_ = edge_by(now);
    origin_time_ = now;
    rate_ = rate;
    period_ = {kSecond, rate};
    frequency_ = {rate, kSecond};
  }

 private:
  Hertz rate_;
  Ratio period_{kSecond, rate_};     // picoseconds per edge
  Ratio frequency_{rate_, kSecond};  // edges per picosecond
  Edge origin_edge_ = 0;
  Picoseconds origin_time_ = 0;
};

}  // namespace rc1000
