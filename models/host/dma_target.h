// Host memory as a bridge sees it: the program's own buffers, or the RAM of a Linux guest.
#pragma once

#include <tlm>

#include "models/pci/transaction.h"

namespace rc1000::host {

class DmaTarget {
 public:
  virtual ~DmaTarget() = default;

  // Serves a DMA completely or not at all. Returns an address error if any byte is not mapped, and
  // a generic error if `writes` is set and any byte is read-only for the device.
  virtual tlm::tlm_response_status access(tlm::tlm_generic_payload& payload, bool writes,
                                          pci::AbortInfo& abort_info) = 0;
  // Reads or writes as many bytes as possible, without checks or observers. Returns the number of
  // bytes moved.
  virtual unsigned debug(tlm::tlm_generic_payload& payload) = 0;
};

}  // namespace rc1000::host
