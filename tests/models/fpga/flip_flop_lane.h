// An independent reference model of the timing of one lane, which streams an SRAM bank through a
// core and back. The model simulates every edge of both clocks and the synchroniser flip-flops,
// with no lookahead. It moves no data, and models the core as a delay of 33 cycles.
#pragma once

#include <algorithm>
#include <utility>

#include "models/tlm/clock.h"

namespace rc1000::test {

class FlipFlopLane {
 public:
  FlipFlopLane(unsigned blocks, unsigned depth, unsigned access_cycles)
      : blocks_(blocks), depth_(depth), block_cycles_(4 * access_cycles) {}

  // The time at which the last block is written back, for a lane that saw its grant at `start`.
  Picoseconds finish(const Clock& memory, const Clock& core, Picoseconds start) {
    Edge memory_edge = memory.edge_after(start);
    Edge core_edge = core.edge_after(start);
    for (;;) {
      const Picoseconds time = std::min(memory.time_of(memory_edge), core.time_of(core_edge));
      const Pointers before = pointers_;
      if (core.time_of(core_edge) == time) {
        clock_core(before);
        ++core_edge;
      }
      if (memory.time_of(memory_edge) == time) {
        clock_memory(before);
        ++memory_edge;
      }
      if (written_ == blocks_) return time;
    }
  }

 private:
  struct Pointers {
    unsigned in_pushed = 0, in_popped = 0, out_pushed = 0, out_popped = 0;
  };
  struct Synchroniser {
    Pointers first, second;

    Pointers clock(const Pointers& input) {
      return std::exchange(second, std::exchange(first, input));
    }
  };

  void clock_core(const Pointers& other) {
    const Pointers seen = to_core_.clock(other);
    if (core_cycle_ == 0) {
      if (pointers_.in_popped == seen.in_pushed) return;
      ++pointers_.in_popped;
    } else if (core_cycle_ == 32) {
      if (pointers_.out_pushed - seen.out_popped == depth_) return;
      ++pointers_.out_pushed;
    }
    core_cycle_ = (core_cycle_ + 1) % 33;
  }

  void clock_memory(const Pointers& other) {
    const Pointers seen = to_memory_.clock(other);
    if (cycles_left_ > 0) {
      if (--cycles_left_ > 0) return;
      ++(writing_ ? written_ : pointers_.in_pushed);
    }
    const bool fetch =
        pointers_.in_pushed < blocks_ && pointers_.in_pushed - seen.in_popped < depth_;
    const bool write = pointers_.out_popped != seen.out_pushed;
    if (!fetch && !write) return;
    writing_ = fetch && write ? !writing_ : write;
    if (writing_) ++pointers_.out_popped;
    cycles_left_ = block_cycles_;
  }

  unsigned blocks_, depth_, block_cycles_;
  Pointers pointers_;
  Synchroniser to_core_, to_memory_;
  unsigned core_cycle_ = 0;
  unsigned cycles_left_ = 0;
  unsigned written_ = 0;
  bool writing_ = false;
};

}  // namespace rc1000::test
