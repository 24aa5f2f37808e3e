// A FIFO channel of 128-bit blocks that crosses between the memory and core clock domains.
//
// In hardware each side keeps a pointer and sees the other side's pointer through two flip-flops.
// So a block becomes visible to the reader, and a freed slot to the writer, only some edges later.
// Here each slot stores that edge, so the flip-flops need not be simulated.
#pragma once

#include <rc1000/ciphers.h>
#include <rc1000/shell_protocol.h>

#include <array>
#include <cstdint>

#include "models/tlm/clock.h"

namespace rc1000::fpga {

using Block = std::array<std::uint8_t, RC1000_BLOCK_BYTES>;

class Channel {
 public:
  // Empties the channel. `depth` is a power of two.
  void reset(unsigned depth) {
    depth_ = depth;
    pushed_ = popped_ = 0;
    for (Slot& slot : slots_) slot.usable = 0;
  }

  // The first edge of the reader's clock at which a pop is possible, and the first edge of the
  // writer's clock at which a push is. kNever while the channel is empty or full, respectively.
  Edge readable_at() const { return pushed_ == popped_ ? kNever : slot(popped_).usable; }
  Edge writable_at() const { return pushed_ - popped_ == depth_ ? kNever : slot(pushed_).usable; }

  unsigned pushed() const { return pushed_; }
  unsigned popped() const { return popped_; }
  unsigned level() const { return pushed_ - popped_; }
  const Block& front() const { return slot(popped_).block; }

  // `seen` is the first edge at which the other side sees the change, as Clocks computes it.
  void push(const Block& block, Edge seen) { slots_[pushed_++ & (depth_ - 1)] = {block, seen}; }
  void pop(Edge seen) { slots_[popped_++ & (depth_ - 1)].usable = seen; }

 private:
  struct Slot {
    Block block;
    Edge usable;  // first usable edge: the reader's if the slot is full, else the writer's
  };

  const Slot& slot(unsigned pointer) const { return slots_[pointer & (depth_ - 1)]; }

  std::array<Slot, RC1000_SHELL_MAX_FIFO_DEPTH> slots_{};
  unsigned depth_ = 2;
  unsigned pushed_ = 0;
  unsigned popped_ = 0;
};

}  // namespace rc1000::fpga
