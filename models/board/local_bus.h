// The address decoder of the board's local bus: the SRAM, then the board's registers. It adds no
// time; the 9080 counts the local clocks.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <systemc>

#include "traces/recorder/recorder.h"

namespace rc1000::board {

class LocalBus : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<LocalBus> master{"master"};
  tlm_utils::simple_initiator_socket<LocalBus> sram{"sram"};
  tlm_utils::simple_initiator_socket<LocalBus> registers{"registers"};

  LocalBus(const sc_core::sc_module_name& name, Recorder& recorder);

 private:
  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned debug(tlm::tlm_generic_payload& payload);
  // Makes the payload's address an offset into the target that it returns.
  tlm::tlm_initiator_socket<>& decode(tlm::tlm_generic_payload& payload);

  Recorder& recorder_;
};

}  // namespace rc1000::board
