// Selects the clock crossings that get injected jitter. The TLM shell (the C++ model of the logic
// around a datapath) and design files (libraries of Verilated RTL) share this code.
#pragma once

#include <rc1000/design.h>

#include <cstdint>

namespace rc1000::design_file {

// `crossing` is any number that identifies one clock-domain crossing.
inline bool jitter_applies(const rc1000_jitter& jitter, std::uint64_t crossing) {
  constexpr std::uint64_t kSpread = 0x9E3779B97F4A7C15;  // 2^64 over the golden ratio
  const std::uint64_t mixed = (crossing + jitter.seed) * kSpread;
  return ((mixed ^ (mixed >> 32)) * kSpread >> 32) < jitter.probability;
}

}  // namespace rc1000::design_file
