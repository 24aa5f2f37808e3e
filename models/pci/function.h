// A PCI function: a configuration socket, a socket for each BAR, a DMA socket and an interrupt.
//
// A card derives from this and serves its BARs. The header, BAR sizing and decoding are done here.
// BAR sockets take offsets, not bus addresses, so any TLM bus can carry the card.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <array>
#include <memory>
#include <optional>
#include <systemc>
#include <tlm>

#include "models/base/register_file.h"
#include "models/pci/transaction.h"

namespace rc1000::pci {

inline constexpr unsigned kBars = 6;

class Function : public sc_core::sc_module {
 public:
  struct Bar {
    std::uint32_t bytes = 0;  // a power of two; 0 where there is no BAR
    TargetTiming timing;
  };
  struct Header {
    std::uint16_t vendor_id = 0;
    std::uint16_t device_id = 0;
    std::uint32_t class_code = 0;
    std::array<Bar, kBars> bars;
  };
  struct Hit {
    unsigned bar;
    std::uint32_t offset;
  };
  using BarSocket = tlm_utils::simple_target_socket_tagged<Function>;

  tlm_utils::simple_target_socket<Function> config{"config"};
  std::array<std::unique_ptr<BarSocket>, kBars> bars;  // null where the header has none
  tlm_utils::simple_initiator_socket<Function> dma{"dma"};
  sc_core::sc_out<bool> interrupt{"interrupt"};

  const Header& header() const { return header_; }
  unsigned latency_timer() const;

  // The BAR that claims a bus address, if decoding is on.
  std::optional<Hit> decode(std::uint64_t address) const;

  // For the card's own DMA engines.
  bool is_master() const;
  // Sends a request through `dma`, blocking, and notes an abort in the status register.
  bool master(Request& request);
  // The status register shows an abort that the host has not yet cleared.
  bool received_abort() const;
  // Notified after every configuration write.
  const sc_core::sc_event& config_written() const { return config_written_; }

 protected:
  Function(const sc_core::sc_module_name& name, const Header& header, Recorder& recorder);

  // Sets the interrupt line. `source` names what holds it up, and is null to let it fall.
  void drive_interrupt(const char* source, const Cause& cause);

  // A bus first sends TLM_IGNORE_COMMAND as the address phase; an error then is a target abort.
  virtual void bar_transport(unsigned bar, tlm::tlm_generic_payload& payload,
                             sc_core::sc_time& delay) = 0;
  virtual unsigned bar_debug(unsigned bar, tlm::tlm_generic_payload& payload) = 0;

 private:
  void config_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned config_debug(tlm::tlm_generic_payload& payload);
  void serve_bar(int bar, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned serve_bar_debug(int bar, tlm::tlm_generic_payload& payload);

  Header header_;
  Recorder& recorder_;
  RegisterFile config_space_;
  sc_core::sc_event config_written_;
  Track interrupts_;
  Signal interrupt_line_;
  bool interrupting_ = false;
  Cause interruption_;
};

}  // namespace rc1000::pci
