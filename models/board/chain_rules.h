// Checks one run of a DMA channel for invalid descriptors and endless chains. A run lasts from
// START until the channel stops. A ring is a chain that loops back to an earlier descriptor.
#pragma once

#include <rc1000/card.h>
#include <rc1000/regs/plx9080.h>

#include <cstdint>
#include <string>

#include "traces/recorder/recorder.h"

namespace rc1000::board {

class ChainRules {
 public:
  // `start` identifies the trace record and the host API call that started the run. `mode` is the
  // value of DMAMODE.
  ChainRules(Recorder& recorder, unsigned channel, const Cause& start, std::uint32_t mode);

  // Called before and after the channel reads a descriptor. `pointer` is the value of DMADPR,
  // including its flag bits.
  void fetching(std::uint32_t pointer);
  void loaded(std::uint32_t pointer, const plx9080_descriptor& descriptor);
  // Called if the descriptor at `address` cannot be read.
  void found_no_memory(std::uint32_t address) const;
  // Checks a transfer in block mode, which has no chain.
  void check_block(std::uint32_t bytes) const;

  // A ring of descriptors is legal, unless the driver waits for it to finish. The next three
  // functions report the driver's actions. served(): it has acknowledged an interrupt or read the
  // channel's position. polled(): it has read DMACSR. timed_out(): one of its waits has timed out.
  void served();
  void polled();
  void timed_out();

  bool is_a_ring() const { return ring_; }
  bool is_endless() const { return endless_; }

 private:
  void detect_ring(std::uint32_t pointer);
  void flag_endless();
  void flag_no_last(const std::string& next) const;
  void report_violation(Rule rule, const std::string& what, const char* register_name,
                        const char* field, std::string fix = {}) const;

  Recorder* recorder_;
  unsigned channel_;
  Cause start_;
  std::uint32_t mode_;
  Picoseconds served_at_;
  bool has_been_served_ = false;
  unsigned polls_ = 0;  // DMACSR reads since the ring was last serviced
  std::uint64_t loaded_ = 0;
  std::uint32_t last_address_ = 0;  // of the descriptor that was loaded last

  // Brent's cycle detection: the mark moves to the current descriptor whenever the number of
  // descriptors is a power of two. Reaching the mark again proves a ring.
  std::uint32_t mark_ = 0;
  std::uint64_t marked_at_ = 0;
  bool interrupts_since_mark_ = false;
  bool ring_interrupts_ = false;
  bool ring_ = false;
  bool endless_ = false;
};

}  // namespace rc1000::board
