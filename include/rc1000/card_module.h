// The RC1000 as a module of your own SystemC platform (docs/systemc.md). C++17.
//
// It is one PCI function behind standard TLM-2.0 sockets. Your bus decodes the addresses, and gives
// accesses their time. Do not open a machine of the host API in the same program.
#ifndef RC1000_CARD_MODULE_H
#define RC1000_CARD_MODULE_H

#include <rc1000/card.h>

#include <cstddef>
#include <memory>
#include <string>
#include <systemc>
#include <tlm>

// The library defines a weak sc_main(). Yours must be visible in order to replace it.
extern "C" __attribute__((visibility("default"))) int sc_main(int argc, char** argv);

namespace rc1000 {

class __attribute__((visibility("default"))) CardModule : public sc_core::sc_module {
 public:
  // Each socket takes offsets, by b_transport() from a thread, or by transport_dbg(). A BAR
  // responds only while COMMAND.MEMORY is set. An error response is an abort.
  tlm::tlm_target_socket<> config{"config"};
  tlm::tlm_target_socket<> bar0{"bar0"};  // the PLX 9080's registers
  tlm::tlm_target_socket<> bar2{"bar2"};  // the SRAM
  tlm::tlm_target_socket<> bar3{"bar3"};  // the board's registers

  // Reads and writes of up to 4 KiB at bus addresses. Answer TLM_ADDRESS_ERROR_RESPONSE for a
  // master abort; any other error is a target abort.
  tlm::tlm_initiator_socket<> dma{"dma"};

  // INTA#, as a level that is true while it is asserted.
  sc_core::sc_out<bool> interrupt{"interrupt"};

  // Settings are as for rc1000_open(). Throws std::runtime_error for one that cannot be used, or if
  // the kernel's time resolution is not 1 ps.
  explicit CardModule(const sc_core::sc_module_name& name, const std::string& settings = "");
  ~CardModule() override;

  // As rc1000_load_design(); empty means the setting fpga.design. Call it from a thread, which it
  // suspends for the configuration time. Throws std::runtime_error.
  void load_design(const std::string& design = "");

  // The checker prints each diagnostic on standard error with this module's name, and makes it a
  // SystemC report of the type "rc1000". Returns the number of errors so far.
  std::size_t errors() const;

 private:
  struct Inside;
  std::unique_ptr<Inside> inside_;
};

}  // namespace rc1000

#endif
