// The four SRAM banks, and the switches that connect each to the side that owns it.
//
// The host sees the banks as one address range; the FPGA has a socket for each bank. If a side
// accesses a bank that it does not own, writes are lost and reads return all ones. The hardware
// cannot signal this, so the response is OK, but the checker reports it. If the user has configured
// that rule as tolerated, the host can access a bank that has no owner, as some old programs
// expect.
//
// The FPGA gets DMI to a bank while it owns the bank. The initiators account for the access time.
#pragma once

#include <rc1000/card.h>
#include <tlm_utils/simple_target_socket.h>

#include <systemc>

#include "models/tlm/fault.h"
#include "models/tlm/lazy_memory.h"
#include "models/tlm/written_words.h"
#include "traces/recorder/recorder.h"

namespace rc1000::board {

class Sram : public sc_core::sc_module {
 public:
  static constexpr std::uint32_t kBytes = RC1000_CARD_SRAM_BYTES;

  tlm_utils::simple_target_socket<Sram> host{"host"};
  sc_core::sc_vector<tlm_utils::simple_target_socket_tagged<Sram>> fpga{"fpga", RC1000_CARD_BANKS};
  sc_core::sc_in<unsigned> host_grant{"host_grant"};
  sc_core::sc_in<unsigned> fpga_grant{"fpga_grant"};

  // `bit_flip` is a fault that may be injected at each grant of a bank.
  Sram(const sc_core::sc_module_name& name, Recorder& recorder, Fault bit_flip = {});

  // Untimed and unchecked: the four banks as one store.
  std::span<std::uint8_t> bytes() const { return store_.bytes(); }
  WrittenWords& written() { return written_; }

 private:
  SC_HAS_PROCESS(Sram);

  void host_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  void fpga_transport(int bank, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned host_debug(tlm::tlm_generic_payload& payload);
  unsigned fpga_debug(int bank, tlm::tlm_generic_payload& payload);
  bool fpga_dmi(int bank, tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi);
  void withdraw_dmi();
  void flip_bits();

  std::span<std::uint8_t> bank_bytes(unsigned bank) const;
  // Performs the payload's read or write. `start` is a byte offset from the start of bank 0.
  void access(tlm::tlm_generic_payload& payload, std::uint64_t start, bool by_host);
  // Reports an access to a bank that the side does not own. Returns whether the access is carried
  // out anyway.
  bool report_unowned_access(const tlm::tlm_generic_payload& payload, std::uint64_t address,
                             bool by_host);
  // Marks the words of a host write as written, and reports a host read of unwritten words.
  void note_use(const tlm::tlm_generic_payload& payload, std::uint64_t address, std::size_t bytes);

  LazyMemory store_{kBytes};
  Recorder& recorder_;
  WrittenWords written_;
  Fault bit_flip_;
  unsigned dmi_given_ = 0;
  unsigned granted_ = 0;  // the banks that are granted to either side
};

}  // namespace rc1000::board
