// Counts the cycles of a datapath that is clocked directly, without the board. Its lanes (parallel
// cipher cores) never wait for input or output.
#pragma once

#include <rc1000/design.h>

#include <cstdint>
#include <optional>

namespace rc1000::jobs {

// With a 128-bit key. All lanes run at once, and each count is that of the slowest.
struct CoreTiming {
  double cycles_per_block = 0;       // back to back
  std::uint64_t latency_cycles = 0;  // from a block's input to its output
  // From the input of a key to that of the first block; none for a datapath that takes no key.
  std::optional<std::uint64_t> key_setup_cycles;
};

// Whether the design is a datapath that accepts a 128-bit key or uses no key.
bool can_be_timed(const rc1000_design& design);

// Throws Error for any other design, and for one that stops.
CoreTiming time_core(const rc1000_design& design);

// Returns the cycles to load one cipher key and process `blocks` blocks, until the last block has
// been output and the next key could be offered. The datapath must accept keys of `key_bytes`.
std::uint64_t cycles_under_one_key(const rc1000_design& design, std::size_t key_bytes,
                                   std::uint64_t blocks);

}  // namespace rc1000::jobs
