// The RC1000 card. A PCI bus attaches to `plx`, which is an ordinary PCI function. Designs are
// loaded through `fpga`.
//
//   plx ── local bus ─┬─ control ── clocks, reset, ports ── fpga
//                     │     └── bank arbiter ──────────────┤
//                     └─ sram ─────────────────────────────┘
#pragma once

#include <systemc>

#include "models/board/bank_arbiter.h"
#include "models/board/bank_probe.h"
#include "models/board/board_control.h"
#include "models/board/local_bus.h"
#include "models/board/plx9080.h"
#include "models/board/sram.h"
#include "models/fpga/fpga.h"

namespace rc1000::board {

class Board : public sc_core::sc_module {
 public:
  struct Params {
    Plx9080::Params plx;
    BoardControl::Params control;
    fpga::Fpga::Params fpga;
    BankArbiter::Params arbiter;
    Fault bit_flip;
  };

  Plx9080 plx;
  fpga::Fpga fpga;

  Board(const sc_core::sc_module_name& name, const Params& params, Recorder& recorder);

  // Direct access that bypasses the PCI bus, for programs that use the PP1000 library.
  Sram& sram() { return sram_; }
  unsigned host_banks() const { return host_grant_.read(); }

  const BankArbiter& arbiter() const { return arbiter_; }
  const BoardControl& control() const { return control_; }

 private:
  LocalBus local_bus_;
  BoardControl control_;
  BankArbiter arbiter_;
  Sram sram_;
  BankProbe bank_probe_;

  sc_core::sc_signal<Hertz> memory_clock_{"memory_clock"};
  sc_core::sc_signal<Hertz> core_clock_{"core_clock"};
  sc_core::sc_signal<bool> local_reset_{"local_reset"};
  sc_core::sc_signal<bool> fpga_reset_{"fpga_reset"};
  sc_core::sc_signal<bool> fpga_configured_{"fpga_configured"};
  sc_core::sc_signal<bool> fpga_irq_{"fpga_irq"};
  sc_core::sc_signal<bool> gpo_{"gpo"};
  sc_core::sc_signal<bool> gpi_{"gpi"};
  sc_core::sc_signal<unsigned> host_request_{"host_request"};
  sc_core::sc_signal<unsigned> host_grant_{"host_grant"};
  sc_core::sc_signal<unsigned> fpga_request_{"fpga_request"};
  sc_core::sc_signal<unsigned> fpga_grant_{"fpga_grant"};
  sc_core::sc_signal<bool> board_interrupt_{"board_interrupt"};
  sc_core::sc_signal<bool> unconnected_{"unconnected"};
};

}  // namespace rc1000::board
