// Host memory as a bridge sees it: the program's own buffers, or a guest's RAM.
#pragma once

#include <tlm>

#include "models/pci/transaction.h"

namespace rc1000::host {

class DmaTarget {
 public:
  virtual ~DmaTarget() = default;

  // Serves a DMA, all or nothing. An address error means that some byte is not there; a generic
  // error, that `writes` is set and some byte is only for the device to read.
  virtual tlm::tlm_response_status access(tlm::tlm_generic_payload& payload, bool writes,
                                          pci::Refusal& refusal) = 0;
  // Reads or writes unwatched, as far as it can. Returns the bytes moved.
  virtual unsigned debug(tlm::tlm_generic_payload& payload) = 0;
};

}  // namespace rc1000::host
