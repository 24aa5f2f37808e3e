// Where injected jitter strikes: the same for the TLM shell and inside a design file.
#pragma once

#include <rc1000/design.h>

#include <cstdint>

namespace rc1000::design_file {

// `occasion` is any number that identifies one crossing.
inline bool jitter_strikes(const rc1000_jitter& jitter, std::uint64_t occasion) {
  constexpr std::uint64_t kSpread = 0x9E3779B97F4A7C15;  // 2^64 over the golden ratio
  const std::uint64_t mixed = (occasion + jitter.seed) * kSpread;
  return ((mixed ^ (mixed >> 32)) * kSpread >> 32) < jitter.chance;
}

}  // namespace rc1000::design_file
