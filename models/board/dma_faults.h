// The faults that can be injected into the 9080's DMA. At most one is injected into each DMA block
// (the data of one descriptor, or of a transfer in block mode).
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

  struct Injection {
    Kind kind;
    std::uint32_t bytes_left;  // the fault occurs when this many bytes remain
    Picoseconds duration;      // of a retry storm
    std::uint8_t bit;          // mask of the bit that a parity error flips in the next byte
  };

  DmaFaults(Plan plan, Recorder& recorder) : plan_(std::move(plan)), recorder_(recorder) {}

  // Randomly chooses the fault, if any, to inject into a block of this size.
  std::optional<Injection> choose(std::uint32_t bytes);
  // Reports the injected fault when it takes effect.
  void announce(const Injection& injection, unsigned channel, const FaultSite& site) const;

 private:
  Plan plan_;
  Recorder& recorder_;
};

}  // namespace rc1000::board
