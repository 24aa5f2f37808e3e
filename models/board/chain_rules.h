// The rules for one run of a DMA channel through a chain of descriptors.
#pragma once

#include <rc1000/card.h>
#include <rc1000/regs/plx9080.h>

#include <cstdint>
#include <string>

#include "traces/recorder/recorder.h"

namespace rc1000::board {

class ChainRules {
 public:
  // `mode` is DMAMODE.
  ChainRules(Recorder& recorder, unsigned channel, const Cause& start, std::uint32_t mode);

  // `pointer` is DMADPR, with its flags.
  void fetching(std::uint32_t pointer);
  void loaded(std::uint32_t pointer, const plx9080_descriptor& descriptor);
  // For a run that follows no chain.
  void check_block(std::uint32_t bytes) const;

  // A ring is legal, unless the driver waits for it to be done. These tell what the driver does: it
  // acknowledges an interrupt or reads the channel's position; it reads DMACSR; or a wait times
  // out.
  void served();
  void polled();
  void timed_out();

  bool is_a_ring() const { return ring_; }
  bool is_endless() const { return endless_; }

 private:
  void look_for_a_ring(std::uint32_t pointer);
  void flag_endless();
  void complain(Rule rule, const std::string& what, const char* register_name, const char* field,
                std::string fix = {}) const;

  Recorder* recorder_;
  unsigned channel_;
  Cause start_;
  std::uint32_t mode_;
  Picoseconds served_at_;
  bool has_been_served_ = false;
  unsigned polls_ = 0;  // of a ring, since it was served
  std::uint64_t loaded_ = 0;

  // Brent's way to find a ring: a mark is moved up at each power of two, until it is met again.
  std::uint32_t mark_ = 0;
  std::uint64_t marked_at_ = 0;
  bool interrupts_since_mark_ = false;
  bool ring_interrupts_ = false;
  bool ring_ = false;
  bool endless_ = false;
};

}  // namespace rc1000::board
