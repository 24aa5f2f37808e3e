// Counts the cycles of a bare datapath, off the board, with a 128-bit key and a lane that never
// waits.
#pragma once

#include <rc1000/design.h>

#include <cstdint>

namespace rc1000::cli {

struct CoreTiming {
  double cycles_per_block;       // back to back
  std::uint64_t latency_cycles;  // from a block's being taken to its being given back
};

// Throws Failure for a design of another kind, or one that stops.
CoreTiming time_core(const rc1000_design& design);

}  // namespace rc1000::cli
