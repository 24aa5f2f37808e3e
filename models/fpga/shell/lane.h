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

#include "models/fpga/logic/bank.h"
#include "models/fpga/logic/lane_state.h"
#include "models/fpga/logic/logic.h"

namespace rc1000::fpga {

class LaneProbe;

class Lane : public LaneState {
 public:
  struct Job {
    std::uint32_t blocks = 0;
    unsigned fifo_depth = 0;
    unsigned access_cycles = 0;
  };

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

  LaneProbe* probe() const { return probe_; }

 private:
  void act(Edge edge);
  void acquire(Mover mover, Edge edge, Picoseconds time);

  Bank& bank_;
  const Clocks& clocks_;
  LaneProbe* probe_;
  bool running_ = false;
  Edge block_cycles_ = 0;
  Mover last_holder_ = Mover::kNone;
  std::array<Edge, 3> let_go_at_{};  // by each Mover
  Block outgoing_{};
};

}  // namespace rc1000::fpga
