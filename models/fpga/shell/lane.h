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

#include "models/fpga/bank.h"
#include "models/fpga/channel.h"
#include "models/fpga/logic.h"

namespace rc1000::fpga {

class LaneProbe;

class Lane {
 public:
  enum class Mover { kNone, kFetch, kWriteBack };
  struct Job {
    std::uint32_t blocks = 0;
    unsigned fifo_depth = 0;
    unsigned access_cycles = 0;
  };

  Channel to_core;
  Channel from_core;

  // `probe` is null unless the run is recorded.
  Lane(Bank& bank, const Clocks& clocks, LaneProbe* probe)
      : bank_(bank), clocks_(clocks), probe_(probe) {}

  // The movers may act after the memory edge `edge`. Returns the run, as a cause.
  Cause start(const Job& job, Edge edge, const Cause& cause);
  // A write-back that is under way leaves the words that it has reached.
  void stop(Picoseconds time);
  // From start() until the last block is written back.
  bool running() const { return running_; }

  // The next memory edge at which a mover acts, unless the core pushes or pops before it.
  Edge next_action() const {
    if (!running_) return kNever;
    if (holder_ != Mover::kNone) return free_at_;
    return std::max(free_at_, std::min(possible_at(Mover::kFetch), possible_at(Mover::kWriteBack)));
  }

  // Does all that happens up to and at a memory edge. The core must have got that far.
  void advance_through(Edge last) {
    for (Edge edge = next_action(); edge <= last; edge = next_action()) act(edge);
  }

  // However fast the core is, the lane cannot finish before this memory edge. It has been advanced
  // through `done`.
  Edge earliest_finish(Edge done) const;

  std::uint32_t blocks() const { return blocks_; }
  std::uint32_t fetched() const { return fetched_; }
  std::uint32_t written() const { return written_; }
  unsigned blocks_in_core() const { return to_core.popped() - from_core.pushed(); }
  Mover holder() const { return holder_; }
  Edge free_at() const { return free_at_; }
  // The first edge at which its FIFO lets a mover ask for the semaphore, or kNever.
  Edge possible_at(Mover mover) const {
    if (mover == Mover::kWriteBack) return from_core.readable_at();
    return fetched_ < blocks_ ? to_core.writable_at() : kNever;
  }
  LaneProbe* probe() const { return probe_; }

 private:
  void act(Edge edge);
  void acquire(Mover mover, Edge edge, Picoseconds time);

  Bank& bank_;
  const Clocks& clocks_;
  LaneProbe* probe_;
  bool running_ = false;
  std::uint32_t blocks_ = 0;
  std::uint32_t fetched_ = 0;
  std::uint32_t written_ = 0;
  Edge block_cycles_ = 0;
  Mover holder_ = Mover::kNone;
  Mover last_holder_ = Mover::kNone;
  Edge free_at_ = 0;                 // when the semaphore is, or became, free
  std::array<Edge, 3> let_go_at_{};  // by each Mover
  Block outgoing_{};
};

}  // namespace rc1000::fpga
