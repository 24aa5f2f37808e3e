// Gives each SRAM bank to the host or to the FPGA, never both.
//
// A side holds its request for as long as it wants a bank. First come is first served, the host on
// a tie, and nobody is pre-empted. A grant takes the time that the switches need; a release is
// immediate. Every mask has bit n for bank n.
#pragma once

#include <rc1000/card.h>

#include <array>
#include <systemc>

#include "models/base/clock.h"

namespace rc1000::board {

class BankArbiter : public sc_core::sc_module {
 public:
  sc_core::sc_in<unsigned> host_request{"host_request"};
  sc_core::sc_in<unsigned> fpga_request{"fpga_request"};
  sc_core::sc_out<unsigned> host_grant{"host_grant"};
  sc_core::sc_out<unsigned> fpga_grant{"fpga_grant"};

  // The latency is above zero.
  BankArbiter(const sc_core::sc_module_name& name, Picoseconds grant_latency);

 private:
  SC_HAS_PROCESS(BankArbiter);

  enum class Side { kNobody, kHost, kFpga };
  struct Bank {
    Side owner = Side::kNobody;
    Picoseconds claimed = 0;  // when the owner won it
  };

  void arbitrate();

  Picoseconds grant_latency_;
  std::array<Bank, RC1000_CARD_BANKS> banks_;
  sc_core::sc_event switched_;
};

}  // namespace rc1000::board
