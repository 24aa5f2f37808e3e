// A lane streams the blocks of one SRAM bank through the datapath, and writes the results back in
// place. This is its part in the memory clock domain: a fetch mover that reads the bank, a
// write-back mover that writes it, the semaphore by which they share the bank, and the two FIFO
// channels to and from the core domain.
//
// A mover holds the semaphore for one block, which is four word accesses. The semaphore passes
// between the movers without an idle cycle, and they alternate when both request it. The fetch
// mover starts only when its FIFO has room, and pushes when it finishes; the write-back mover pops
// when it starts.
//
// The model skips from one edge at which a mover acts to the next, because nothing changes in
// between.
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

  // The movers may act after the memory edge `edge`. Returns the run's trace record, which later
  // events cite as their cause.
  Cause start(const Job& job, Edge edge, const Cause& cause);
  // If a write-back is in progress, the words that it has already written stay in the bank.
  void stop(Picoseconds time);
  // True from start() until the last block is written back.
  bool running() const { return running_; }

  // The next memory edge at which a mover acts, unless the core pushes or pops before it.
  Edge next_action() const {
    if (!running_) return kNever;
    if (holder_ != Mover::kNone) return free_at_;
    return std::max(free_at_, std::min(possible_at(Mover::kFetch), possible_at(Mover::kWriteBack)));
  }

  // Simulates up to and including the memory edge `last`. The core must already have reached that
  // time.
  void advance_through(Edge last) {
    for (Edge edge = next_action(); edge <= last; edge = next_action()) act(edge);
  }

  // The earliest memory edge at which the lane can finish, however fast the core is. The lane has
  // been advanced through the edge `done`.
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
  std::array<Edge, 3> released_at_{};  // indexed by Mover
  Block outgoing_{};
};

}  // namespace rc1000::fpga
