// Counts the cycles of a bare datapath, without the board, with lanes that never wait.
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

// A datapath that takes a 128-bit key, or none.
bool can_be_timed(const rc1000_design& design);

// Throws Error for any other design, and for one that stops.
CoreTiming time_core(const rc1000_design& design);

// From the offer of a key to that of the next, which may come once these blocks have left. The
// design is a datapath that takes such a key.
std::uint64_t cycles_under_one_key(const rc1000_design& design, std::size_t key_bytes,
                                   std::uint64_t blocks);

}  // namespace rc1000::jobs
