// The faults that can be injected into a PCI device's DMA. At most one is injected into each DMA
// block, which is the data of one descriptor or of one transfer.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <tlm>

#include "models/tlm/fault.h"

namespace rc1000::pci {

class DmaFaults {
 public:
  enum Kind { kRetryStorm, kMasterAbort, kTargetAbort, kParityError, kStall, kKinds };
  using Plan = std::array<Fault, kKinds>;

  struct Injection {
    Kind kind;
    std::uint32_t bytes_left;  // the fault occurs when this many bytes remain
    Picoseconds duration;      // of a retry storm
    std::uint8_t bit;          // mask of the bit that a parity error flips in the next byte

    // The value for Transaction::forced_abort.
    tlm::tlm_response_status abort() const {
      if (kind == kMasterAbort) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
      return kind == kTargetAbort ? tlm::TLM_GENERIC_ERROR_RESPONSE : tlm::TLM_OK_RESPONSE;
    }
  };

  DmaFaults(Plan plan, Recorder& recorder) : plan_(std::move(plan)), recorder_(recorder) {}

  // Randomly chooses the fault, if any, to inject into a block of this size.
  std::optional<Injection> choose(std::uint32_t bytes);
  // Reports the injected fault when it takes effect. `subject` names the affected transfer.
  void announce(const Injection& injection, std::string_view subject, const FaultSite& site) const;

 private:
  Plan plan_;
  Recorder& recorder_;
};

}  // namespace rc1000::pci
