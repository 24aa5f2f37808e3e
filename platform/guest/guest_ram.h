// A guest's RAM as the PCI bus sees it. There is no IOMMU, so a bus address is a physical one.
#pragma once

#include <algorithm>

#include "models/host/dma_target.h"
#include "models/tlm/payload.h"
#include "platform/guest/transport.h"

namespace rc1000::platform {

class GuestRam : public host::DmaTarget {
 public:
  explicit GuestRam(Transport& transport) : transport_(transport) {}

  tlm::tlm_response_status access(tlm::tlm_generic_payload& payload, bool /*writes*/,
                                  pci::AbortInfo& abort_info) override {
    if (walk(payload, false) < payload.get_data_length()) {
      abort_info = {.reason = "lies outside the guest's RAM"};
      return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }
    walk(payload, true);
    return tlm::TLM_OK_RESPONSE;
  }

  unsigned debug(tlm::tlm_generic_payload& payload) override { return walk(payload, true); }

 private:
  // Returns the offset of the payload's first byte that is not in RAM.
  unsigned walk(tlm::tlm_generic_payload& payload, bool moves_data) {
    std::size_t done = 0;
    while (done < payload.get_data_length()) {
      const std::span ram = transport_.ram_from(payload.get_address() + done);
      if (ram.empty()) break;
      const std::span part = ram.first(std::min(ram.size(), payload.get_data_length() - done));
      if (moves_data) exchange(payload, done, part);
      done += part.size();
    }
    return done;
  }

  Transport& transport_;
};

}  // namespace rc1000::platform
