// An access to the board's SRAM with its actual times, for traces and waveforms. Payloads cannot
// supply this: a DMI access has no payload, and a DMA reads ahead more bytes than it then moves.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "base/diagnostics.h"
#include "base/time.h"

namespace rc1000 {

struct MemoryAccess;
using AccessWatcher = std::function<void(const MemoryAccess&)>;

struct MemoryAccess {
  Cause cause;
  bool writes;
  std::uint64_t address;  // on the local bus
  unsigned bytes;
  Picoseconds start;
  Picoseconds end;
  // Merged bursts are reported as one access. Its words were really spread between this time and
  // `end`.
  Picoseconds spread_from = start;
  // True for a total of accesses that were not simulated individually. It is added to the counters,
  // but gets no trace record or waveform signals.
  bool is_total = false;
  std::optional<unsigned> byte_enables;  // of a write of one word that leaves some bytes out
  // For merged bursts that a waveform may have to show: reports the access of each one.
  std::shared_ptr<const std::function<void(const AccessWatcher&)>> bursts;
};

}  // namespace rc1000
