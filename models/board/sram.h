// The four SRAM banks, and the switches that connect each to the side that owns it.
//
// The host sees the banks as one range; the FPGA has a socket for each. A side that touches a bank
// which it does not hold finds nothing there: writes are lost and reads give all ones. The hardware
// cannot tell it so, and the response is OK, but a diagnostic is reported.
//
// The FPGA gets DMI to a bank while it holds it. The users of these sockets count the access time.
#pragma once

#include <rc1000/card.h>
#include <tlm_utils/simple_target_socket.h>

#include <systemc>

#include "models/base/lazy_memory.h"
#include "traces/recorder.h"

namespace rc1000::board {

class Sram : public sc_core::sc_module {
 public:
  static constexpr std::uint32_t kBytes = RC1000_CARD_BANKS * RC1000_CARD_BANK_BYTES;

  tlm_utils::simple_target_socket<Sram> host{"host"};
  sc_core::sc_vector<tlm_utils::simple_target_socket_tagged<Sram>> fpga{"fpga", RC1000_CARD_BANKS};
  sc_core::sc_in<unsigned> host_grant{"host_grant"};
  sc_core::sc_in<unsigned> fpga_grant{"fpga_grant"};

  Sram(const sc_core::sc_module_name& name, Recorder& recorder);

 private:
  SC_HAS_PROCESS(Sram);

  void host_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  void fpga_transport(int bank, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned host_debug(tlm::tlm_generic_payload& payload);
  unsigned fpga_debug(int bank, tlm::tlm_generic_payload& payload);
  bool fpga_dmi(int bank, tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi);
  void withdraw_dmi();

  std::span<std::uint8_t> bank_bytes(unsigned bank) const;
  // Serves the payload at `start` in the store, for a side that holds `grant`.
  void access(tlm::tlm_generic_payload& payload, std::uint64_t start, unsigned grant,
              const char* side);

  LazyMemory store_{kBytes};
  Recorder& recorder_;
  unsigned dmi_given_ = 0;
};

}  // namespace rc1000::board
