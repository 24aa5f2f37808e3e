// The state of one lane's movers, semaphore and FIFOs. A lane streams the blocks of one SRAM bank
// through the datapath. Its fetch mover reads the bank, its write-back mover writes the bank, and a
// semaphore lets one mover access the bank at a time. The class Lane changes this state, and the
// probes (passive observers that record it) read it.
#pragma once

#include <cstdint>

#include "models/fpga/logic/channel.h"

namespace rc1000::fpga {

class LaneState {
 public:
  enum class Mover { kNone, kFetch, kWriteBack };

  Channel to_core;
  Channel from_core;

  std::uint32_t blocks() const { return blocks_; }
  std::uint32_t fetched() const { return fetched_; }
  std::uint32_t written() const { return written_; }
  unsigned blocks_in_core() const { return to_core.popped() - from_core.pushed(); }
  Mover holder() const { return holder_; }
  Edge free_at() const { return free_at_; }
  // The first edge at which the mover's FIFO allows it to request the semaphore, or kNever.
  Edge possible_at(Mover mover) const {
    if (mover == Mover::kWriteBack) return from_core.readable_at();
    return fetched_ < blocks_ ? to_core.writable_at() : kNever;
  }

 protected:
  std::uint32_t blocks_ = 0;
  std::uint32_t fetched_ = 0;
  std::uint32_t written_ = 0;
  Mover holder_ = Mover::kNone;
  Edge free_at_ = 0;  // the edge from which the semaphore is free
};

}  // namespace rc1000::fpga
