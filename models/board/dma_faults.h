// The faults that can be injected into the 9080's DMA. Each block gives each an opportunity.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "models/tlm/fault.h"

namespace rc1000::board {

class DmaFaults {
 public:
  enum Kind { kRetryStorm, kMasterAbort, kTargetAbort, kParityError, kStall, kKinds };
  using Plan = std::array<Fault, kKinds>;

  struct Strike {
    Kind kind;
    std::uint32_t bytes_left;  // it comes when the block is down to this
    Picoseconds duration;      // of a storm
    std::uint8_t bit;          // that a parity error flips in the next byte
  };

  DmaFaults(Plan plan, Recorder& recorder) : plan_(std::move(plan)), recorder_(recorder) {}

  // What will strike a block of this size, if anything.
  std::optional<Strike> draw(std::uint32_t bytes);
  void announce(const Strike& strike, unsigned channel, const FaultSite& site) const;

 private:
  Plan plan_;
  Recorder& recorder_;
};

}  // namespace rc1000::board
