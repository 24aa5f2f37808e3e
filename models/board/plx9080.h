// The PLX PCI 9080: the bridge between the PCI bus and the board's local bus (plx9080.rdl).
//
//   BAR0   the chip's own registers
//   BAR2   local space 0, a window on the SRAM
//   BAR3   local space 1, a window on the board's registers
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <systemc>

#include "models/board/dma_engine.h"
#include "models/pci/function.h"
#include "models/tlm/register_file.h"

namespace rc1000::board {

class Plx9080 : public pci::Function {
 public:
  struct Params {
    Hertz local_clock = 0;
    Faults faults;
    pci::DmaFaults::Plan dma_faults;
    DmaEngine::DoneAddress done_address = DmaEngine::DoneAddress::kStartOfBlock;
  };

  tlm_utils::simple_initiator_socket<Plx9080> local{"local"};
  // The registers as a master on the local bus sees them. The RC1000 has no such master.
  tlm_utils::simple_target_socket_optional<Plx9080> local_registers{"local_registers"};
  sc_core::sc_in<bool> local_interrupt_in{"local_interrupt_in"};
  sc_core::sc_out<bool> local_interrupt_out{"local_interrupt_out"};
  sc_core::sc_in<bool> user_in{"user_in"};
  sc_core::sc_out<bool> user_out{"user_out"};
  sc_core::sc_out<bool> local_reset{"local_reset"};

  Plx9080(const sc_core::sc_module_name& name, const Params& params, Recorder& recorder);

  DmaEngine& dma_engine() { return dma_; }
  const DmaEngine& dma_engine() const { return dma_; }
  const RegisterFile& registers() const { return registers_; }

  // `watcher` is called for each access that the chip makes on the local bus.
  void watch_local_bus(AccessWatcher watcher) { local_watcher_ = std::move(watcher); }

 private:
  SC_HAS_PROCESS(Plx9080);

  void bar_transport(unsigned bar, tlm::tlm_generic_payload& payload,
                     sc_core::sc_time& delay) override;
  unsigned bar_debug(unsigned bar, tlm::tlm_generic_payload& payload) override;
  void local_side_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  void access_registers(tlm::tlm_generic_payload& payload);
  std::uint32_t window_register(unsigned bar) const;

  void add_mailbox(unsigned number);
  void add_doorbell(std::uint32_t offset, bool rung_from_local_side);
  void reset_registers(std::uint32_t first, std::uint32_t last);
  void reload_local_configuration();
  void hold_in_reset();
  std::uint32_t read_intcsr() const;
  void drive_outputs();

  Recorder& recorder_;
  Picoseconds local_period_;
  AccessWatcher local_watcher_;
  RegisterFile registers_;
  sc_core::sc_event changed_;
  DmaEngine dma_;
  bool from_local_side_ = false;  // the current register access comes from the local bus
};

}  // namespace rc1000::board
