// Simulated time and time windows.
#pragma once

#include <cstdint>
#include <limits>

namespace rc1000 {

using Picoseconds = std::uint64_t;

inline constexpr Picoseconds kSecond = 1'000'000'000'000;
inline constexpr Picoseconds kForever = std::numeric_limits<Picoseconds>::max();

// Saturating subtraction and addition.
constexpr Picoseconds earlier_by(Picoseconds time, Picoseconds duration) {
  return time > duration ? time - duration : 0;
}
constexpr Picoseconds later_by(Picoseconds time, Picoseconds duration) {
  return time < kForever - duration ? time + duration : kForever;
}

// Both ends are inclusive.
struct Window {
  Picoseconds from = 0;
  Picoseconds to = kForever;

  bool contains(Picoseconds time) const { return overlaps(time, time); }
  bool overlaps(Picoseconds start, Picoseconds end) const { return start <= to && end >= from; }
  Picoseconds length() const { return to - from; }
};

}  // namespace rc1000
