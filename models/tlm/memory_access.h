// An access to the board's SRAM with its true times, for traces and waveforms. A payload cannot
// tell them: DMI makes none, and a DMA reads further ahead than it goes on to move.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "base/diagnostics.h"
#include "base/time.h"

namespace rc1000 {

struct MemoryAccess {
  Cause cause;
  bool writes;
  std::uint64_t address;  // on the local bus
  unsigned bytes;
  Picoseconds start;
  Picoseconds end;
  // Merged bursts are one access here, whose words were really spread over the time from this.
  Picoseconds spread_from = start;
  bool is_a_sum = false;  // of accesses that were not simulated: it is counted, and not shown
  std::optional<unsigned> byte_enables;  // of a write of one word that leaves some bytes out
};

using AccessWatcher = std::function<void(const MemoryAccess&)>;

}  // namespace rc1000
