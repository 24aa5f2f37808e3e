// One lane's part of the memory domain: a fetch mover, a write-back mover, the semaphore by which
// they share the bank, and the two FIFO channels to and from the core domain.
//
// A mover holds the semaphore for one block, which is four word accesses. It changes hands without
// a dead cycle, and the movers take turns when both want it. The fetch mover starts only when it
// sees room, and pushes as it finishes; the write-back mover pops as it starts.
//
// The lane jumps from one such edge to the next, since nothing changes in between.
#pragma once

#include <algorithm>
#include <cstdint>

#include "models/base/clock.h"
#include "models/fpga/bank_port.h"
#include "models/fpga/channel.h"

namespace rc1000::fpga {

struct Clocks {
  Clock memory;
  Clock core;
};

class Lane {
 public:
  struct Job {
    std::uint32_t blocks = 0;
    unsigned fifo_depth = 0;
    unsigned access_cycles = 0;
  };

  Channel to_core;
  Channel from_core;

  Lane(BankPort& bank, const Clocks& clocks) : bank_(bank), clocks_(clocks) {}

  // The movers may act from the memory edge `first` on.
  void start(const Job& job, Edge first);
  void stop() { running_ = false; }
  // From start() until the last block is written back.
  bool running() const { return running_; }

  // The next memory edge at which a mover acts, unless the core pushes or pops before it.
  Edge next_action() const {
    if (!running_) return kNever;
    if (holder_ != Mover::kNone) return free_at_;
    return std::max(free_at_, std::min(from_core.readable_at(), fetch_possible_at()));
  }

  // Does all that happens up to and at a memory edge. The core must have got that far.
  void advance_through(Edge last) {
    for (Edge edge = next_action(); edge <= last; edge = next_action()) act(edge);
  }

  // However fast the core is, the lane cannot finish before this memory edge. It has been advanced
  // through `done`.
  Edge earliest_finish(Edge done) const;

 private:
  enum class Mover { kNone, kFetch, kWriteBack };

  Edge fetch_possible_at() const { return fetched_ < blocks_ ? to_core.writable_at() : kNever; }
  void act(Edge edge);

  BankPort& bank_;
  const Clocks& clocks_;
  bool running_ = false;
  std::uint32_t blocks_ = 0;
  std::uint32_t fetched_ = 0;
  std::uint32_t written_ = 0;
  Edge block_cycles_ = 0;
  Mover holder_ = Mover::kNone;
  Mover last_holder_ = Mover::kNone;
  Edge free_at_ = 0;  // when the semaphore is, or became, free
  Block outgoing_{};
};

}  // namespace rc1000::fpga
