// The rules for one run of a DMA channel through a chain of descriptors.
#pragma once

#include <rc1000/card.h>

#include <cstdint>
#include <string>

#include "traces/recorder.h"

namespace rc1000::board {

class ChainRules {
 public:
  // With `counts_are_cleared`, the chip itself leaves counts of zero behind.
  ChainRules(Recorder& recorder, unsigned channel, const Cause& start, bool counts_are_cleared)
      : recorder_(&recorder),
        channel_(channel),
        start_(start),
        counts_are_cleared_(counts_are_cleared) {}

  // `pointer` is DMADPR, with its flags. `unserved` is how long the channel's interrupt has been
  // pending.
  void fetching(std::uint32_t pointer, Picoseconds unserved);
  void loaded(std::uint32_t pointer, const plx9080_descriptor& descriptor);
  // For a run that follows no chain.
  void check_block(std::uint32_t bytes) const;

  bool is_a_ring() const { return ring_; }
  bool is_endless() const { return endless_; }

 private:
  void look_for_a_ring(std::uint32_t pointer, Picoseconds unserved);
  void complain(Rule rule, const std::string& what, const char* register_name, const char* field,
                std::string mend = {}) const;

  Recorder* recorder_;
  unsigned channel_;
  Cause start_;
  bool counts_are_cleared_;
  std::uint64_t loaded_ = 0;

  // Brent's way to find a ring: a mark is moved up at each power of two, until it is met again.
  std::uint32_t mark_ = 0;
  std::uint64_t marked_at_ = 0;
  bool interrupts_since_mark_ = false;
  bool ring_ = false;
  bool endless_ = false;
};

}  // namespace rc1000::board
