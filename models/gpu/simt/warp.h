// The state that an instruction works on. A row holds one value for each of a warp's lanes.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

#include "models/gpu/simt/kernel.h"

namespace rc1000::simt {

template <typename Lane>
struct alignas(32) Row : std::array<Lane, kLanes> {};

// A narrower value is in the low bits of its lane, and the other bits are unspecified.
template <typename T>
using LaneOf = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

template <typename T>
T from_lane(LaneOf<T> lane) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(lane);
  } else {
    return static_cast<T>(lane);
  }
}

// Processors differ in the NaN that they produce, so this gives the GPU's own.
template <typename T>
LaneOf<T> to_lane(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    constexpr auto kNan = static_cast<LaneOf<T>>(sizeof(T) == 4 ? 0x7FFFFFFF : 0xFFF8000000000000);
    return std::isnan(value) ? kNan : std::bit_cast<LaneOf<T>>(value);
  } else {
    return static_cast<LaneOf<T>>(value);  // NOLINT(bugprone-signed-char-misuse): it is a number
  }
}

// Precedes a loop over lanes. Two rows are the same or are apart, so the loop can be vectorised.
#if defined(__clang__)
#define RC1000_INDEPENDENT_LANES
#else
#define RC1000_INDEPENDENT_LANES _Pragma("GCC ivdep")
#endif

// A loop that tests these bits is vectorised, whereas one that shifts the mask may not be.
inline constexpr auto kLaneBits = [] {
  Row<Mask> bits{};
  for (unsigned lane = 0; lane < kLanes; ++lane) bits[lane] = Mask{1} << lane;
  return bits;
}();

template <typename Visit>
void for_each_lane(Mask mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<unsigned>(std::countr_zero(mask)));
}

class Group;
class WarpObserver;

struct Warp {
  // Lanes that have diverged, and wait to execute a block.
  struct Path {
    BlockId block;
    Mask mask;
  };

  template <typename T>
  Row<LaneOf<T>>& row(std::uint32_t number) {
    if constexpr (sizeof(T) == 8) {
      return wide[number];
    } else {
      return narrow[number];
    }
  }

  std::vector<Row<std::uint32_t>> narrow;
  std::vector<Row<std::uint64_t>> wide;
  Mask mask = 0;  // the active lanes
  BlockId block = 0;
  std::vector<Path> waiting;  // by descending block

  Group* group = nullptr;
  unsigned number = 0;  // in the group
  Mask population = 0;  // the lanes that have a work-item
  std::uint8_t* private_memory = nullptr;
  WarpObserver* observer = nullptr;

  std::uint64_t steps = 0;    // executed so far
  std::uint64_t work = 0;     // the same, in the units of Block::work
  unsigned failed_locks = 0;  // consecutive atomic exchanges that changed nothing
};

// Returns `Function`, or a copy of it that uses AVX2 and FMA if this processor has them.
#if defined(__x86_64__)
template <Handler Function>
[[gnu::target("avx2,fma"), gnu::flatten]] void with_avx2(const Step& step, Warp& warp) {
  Function(step, warp);
}
template <Handler Function>
Handler vectorised() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? with_avx2<Function>
                                                                         : Function;
}
#else
template <Handler Function>
Handler vectorised() {
  return Function;
}
#endif

}  // namespace rc1000::simt
