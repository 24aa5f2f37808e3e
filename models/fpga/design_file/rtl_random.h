// Included before a Verilated model's generated code, to replace the generator of $random and
// $urandom.
//
// Verilator's generator is shared by all the models of a thread, and its sequence depends on the
// version. If a later version calls a function that is not named here, that call uses Verilator's
// generator, which RtlContext seeds.
#pragma once

#include <verilated.h>

#include <algorithm>
#include <cstdint>

#include "models/fpga/design_file/rtl_context.h"

namespace rc1000::design_file {

// SplitMix64, with the state in the instance that is being evaluated.
inline std::uint64_t next_random() {
  std::uint64_t bits = RtlContext::current->environment.seed += 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

// $urandom_range accepts its bounds in either order.
inline IData random_between(IData one, IData other) {
  const auto [low, high] = std::minmax(one, other);
  return static_cast<IData>(low + next_random() % (std::uint64_t{high} - low + 1));
}

// $urandom(seed) restarts the instance's sequence.
inline IData random_from(IData seed) {
  RtlContext::current->environment.seed = seed;
  return static_cast<IData>(next_random());
}

// $random(seed) keeps its state in the variable, and does not advance the instance's sequence.
inline IData random_advancing(IData& seed) {
  const std::uint64_t saved = RtlContext::current->environment.seed;
  seed = random_from(seed);
  const auto value = static_cast<IData>(next_random());
  RtlContext::current->environment.seed = saved;
  return value;
}

}  // namespace rc1000::design_file

#define VL_RANDOM_I() static_cast<IData>(::rc1000::design_file::next_random())
#define VL_RANDOM_Q() static_cast<QData>(::rc1000::design_file::next_random())
#define VL_URANDOM_RANGE_I ::rc1000::design_file::random_between
#define VL_URANDOM_SEEDED_II ::rc1000::design_file::random_from
#define VL_RANDOM_SEEDED_II ::rc1000::design_file::random_advancing
