// Grants each SRAM bank to the host or to the FPGA, never both.
//
// A side (the host or the FPGA) keeps its request asserted for as long as it needs a bank. Requests
// are served in order of arrival, the host wins a tie, and an owner is never pre-empted. A grant is
// delayed by the switching time; a release is immediate. Every mask has bit n for bank n.
#pragma once

#include <rc1000/card.h>

#include <array>
#include <optional>
#include <systemc>

#include "models/tlm/fault.h"

namespace rc1000::board {

class BankArbiter : public sc_core::sc_module {
 public:
  sc_core::sc_in<unsigned> host_request{"host_request"};
  sc_core::sc_in<unsigned> fpga_request{"fpga_request"};
  sc_core::sc_out<unsigned> host_grant{"host_grant"};
  sc_core::sc_out<unsigned> fpga_grant{"fpga_grant"};

  struct Params {
    Picoseconds grant_latency = 0;  // must be above zero
    Fault slow_grant;
    Latency late_grant = {};  // in addition to grant_latency
  };

  BankArbiter(const sc_core::sc_module_name& name, const Params& params, Recorder& recorder);

  // True if a bank has been assigned to a side but its grant is not yet asserted.
  bool is_switching() const { return switching_; }

 private:
  SC_HAS_PROCESS(BankArbiter);

  enum class Side { kNone, kHost, kFpga };
  struct Bank {
    Side owner = Side::kNone;
    Picoseconds claimed = 0;                    // when the bank was assigned to the owner
    std::optional<Picoseconds> injected_delay;  // chosen when the grant is due
  };

  void arbitrate();
  // Returns the Cause (the trace record and host API call) of the owner's request.
  Cause request_of_owner(unsigned bank) const;
  Picoseconds choose_injected_delay(unsigned bank);

  Params params_;
  Recorder& recorder_;
  std::array<Bank, RC1000_CARD_BANKS> banks_;
  bool switching_ = false;
  sc_core::sc_event switched_;
};

}  // namespace rc1000::board
