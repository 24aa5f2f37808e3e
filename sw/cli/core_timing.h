// Counts the cycles of a bare datapath, off the board, with a 128-bit key and lanes that never
// wait.
#pragma once

#include <rc1000/design.h>

#include <cstdint>
#include <optional>

namespace rc1000::cli {

// All lanes run at once, and each count is that of the slowest.
struct CoreTiming {
  double cycles_per_block = 0;       // back to back
  std::uint64_t latency_cycles = 0;  // from a block's being taken to its being given back
  // From a key's being taken to the first block's; none for a datapath that takes no key.
  std::optional<std::uint64_t> key_setup_cycles;
};

// A datapath that takes a 128-bit key, or none.
bool can_be_timed(const rc1000_design& design);

// Throws Failure for any other design, and for one that stops.
CoreTiming time_core(const rc1000_design& design);

}  // namespace rc1000::cli
