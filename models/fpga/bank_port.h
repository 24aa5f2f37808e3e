// The FPGA's connection to one SRAM bank: by DMI (TLM's direct memory interface) while the bank
// allows it, and otherwise by transactions.
#pragma once

#include <rc1000/card.h>
#include <tlm_utils/simple_initiator_socket.h>

#include "models/fpga/logic/bank.h"
#include "models/tlm/payload.h"

namespace rc1000::fpga {

class BankPort : public tlm_utils::simple_initiator_socket<BankPort>, public Bank {
 public:
  explicit BankPort(const char* name) : simple_initiator_socket(name) {
    register_invalidate_direct_mem_ptr(this, &BankPort::invalidate);
  }

  void forbid_dmi() { may_use_dmi_ = false; }

 private:
  // The target must not wait().
  void transport(bool writes, std::uint64_t address, void* data, std::size_t bytes) override {
    payload_.prepare(writes ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND, address, data, bytes);
    sc_core::sc_time delay;
    (*this)->b_transport(payload_, delay);

    tlm::tlm_dmi dmi;
    if (may_use_dmi_ && payload_.is_dmi_allowed() && (*this)->get_direct_mem_ptr(payload_, dmi) &&
        dmi.is_read_write_allowed() && dmi.get_start_address() == 0 &&
        dmi.get_end_address() >= RC1000_CARD_BANK_BYTES - 1) {
      direct_ = dmi.get_dmi_ptr();
    }
  }

  void invalidate(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) { direct_ = nullptr; }

  bool may_use_dmi_ = true;
  Payload payload_;
};

}  // namespace rc1000::fpga
