// The clock-by-clock arithmetic of one PCI burst.
//
//   edge       start      +1         ...      last        +1      +2
//   phase      address    turnaround, waits,  last data   idle    the next address
//                         data phases
//
// So a write of N words to a fast target with no wait states takes N + 2 clocks, and a read, with
// its turnaround, N + 3.
#pragma once

#include <algorithm>
#include <cstdint>

#include "models/pci/transaction.h"
#include "models/tlm/clock.h"

namespace rc1000::pci {

// From a burst's last data phase to the earliest next address phase.
inline constexpr unsigned kTurnoverClocks = 2;

struct Burst {
  Edge start;  // the address phase
  Edge last;   // the last data phase completes
  unsigned bytes;
  unsigned words;
};

// The limits that one master and one target together put on a burst.
struct BurstRules {
  std::uint64_t first_data_clocks;  // from the address phase to the end of the first data phase
  unsigned later_data_clocks;
  unsigned master_limit_bytes;  // 0 for none
  unsigned disconnect_bytes;    // 0 for none
  unsigned latency_timer;

  // Computes the burst that starts at the edge `start`, with `wanted` bytes remaining from
  // `address`. `competing_request` is the edge at which another master's request removes GNT#, or
  // kNever.
  Burst plan(Edge start, std::uint64_t address, unsigned wanted, Edge competing_request) const {
    const auto skipped = static_cast<unsigned>(address % kWordBytes);
    unsigned bytes = wanted;
    if (master_limit_bytes != 0) bytes = std::min(bytes, master_limit_bytes - skipped);
    if (disconnect_bytes != 0) {
      bytes = std::min(bytes, disconnect_bytes - static_cast<unsigned>(address % disconnect_bytes));
    }
    std::uint64_t words = (skipped + bytes + kWordBytes - 1) / kWordBytes;

    const Edge first = start + first_data_clocks;
    if (competing_request != kNever) {
      // Once the timer has run out and GNT# is deasserted, the next data phase to complete is the
      // last.
      const Edge stop = std::max(start + latency_timer, competing_request);
      words = std::min(words, stop < first ? 1 : (stop - first) / later_data_clocks + 2);
      bytes = std::min(bytes, static_cast<unsigned>(words) * kWordBytes - skipped);
    }
    return {start, first + (words - 1) * later_data_clocks, bytes, static_cast<unsigned>(words)};
  }

  // Returns whether all further bursts have the same shape as these two, if no other master
  // requests the bus. `address` is that of the second burst.
  bool repeats(const Burst& first, const Burst& second, std::uint64_t address) const {
    return first.bytes == second.bytes && first.words == second.words &&
           second.bytes % kWordBytes == 0 && address % second.bytes == 0 &&
           disconnect_bytes % second.bytes == 0;
  }
};

// The edge by which a master has moved a burst's words on its other bus.
inline Edge far_side_done(const Burst& burst, const Pacing& pacing, const Clock& clock) {
  return burst.start + clock.cycles_for(burst.words * pacing.word_time);
}

// The first edge at which the master can request the bus again.
inline Edge ready_after(const Burst& burst, const Pacing& pacing, const Clock& clock) {
  return std::max(burst.last + 1 + pacing.idle_clocks, far_side_done(burst, pacing, clock));
}

// Consecutive bursts that were simulated as one. A waveform can compute each of them from this.
struct MergedBursts {
  const Clock& clock;
  BurstRules rules;
  Pacing pacing;
  Edge start;
  std::uint64_t address;
  unsigned bytes;

  // Calls `visit` with each burst, and the number of bytes before it.
  template <typename Visit>
  void for_each(Visit visit) const {
    Edge next = start;
    for (unsigned done = 0; done < bytes;) {
      const Burst burst = rules.plan(next, address + done, bytes - done, kNever);
      visit(burst, done);
      done += burst.bytes;
      next = std::max(burst.last + kTurnoverClocks, ready_after(burst, pacing, clock));
    }
  }
};

}  // namespace rc1000::pci
