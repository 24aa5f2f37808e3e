// A PCI function: a configuration socket, a socket for each BAR, a DMA socket and an interrupt.
//
// A card derives from this and serves its BARs. The header, BAR sizing and decoding are done here.
// BAR sockets receive offsets, not bus addresses, so the card can be attached to any TLM bus.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <systemc>
#include <tlm>

#include "models/pci/interrupt_line.h"
#include "models/pci/transaction.h"
#include "models/tlm/fault.h"
#include "models/tlm/register_file.h"
#include "models/tlm/reporting.h"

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
  struct Faults {
    InterruptLine::Faults interrupt;
    Fault removal;  // may be injected at each BAR access and each maybe_inject_removal()
    Latency late_dma;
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

  bool decodes() const;

  // The members from here to config_written() are for the card's DMA engines. is_master() returns
  // whether bus mastering is enabled and the card is present.
  bool is_master() const;
  // Sends a request through `dma`, blocking, and notes an abort in the status register.
  bool master(Request& request);
  // Reports the request's abort as a violation by the host API call that led to it, unless the
  // abort was injected. `who` names the initiator in the message.
  void flag_abort(const Request& request, const std::string& who,
                  Rule if_unmapped = Rule::kDmaUnmapped);
  void note_parity_error(bool received);
  // Injects a surprise removal with the configured probability, during the transaction `cause`.
  void maybe_inject_removal(const Cause& cause);
  // Call this before each block or descriptor. Blocks, and returns true, if a schedule delays it.
  bool delay_dma(const Cause& cause) const;
  // Returns whether the status register shows an abort that the host has not yet cleared.
  bool received_abort() const;
  // Notified after every configuration write.
  const sc_core::sc_event& config_written() const { return config_written_; }

  // For the checker and the debugger. None of these changes anything in the card.
  bool removed() const { return removed_; }
  const InterruptLine& interrupt_line() const { return line_; }
  // Checks an access that is about to be made. The access is a write if `value` is set.
  Preview preview(unsigned bar, std::uint64_t offset, unsigned bytes,
                  std::optional<std::uint32_t> value, const Cause& cause);
  // Reads from a BAR, or from the configuration space if `bar` is empty. If the model cannot be
  // read there without a side effect, try_peek() returns nothing and peek() returns 0.
  std::optional<std::uint32_t> try_peek(std::optional<unsigned> bar, std::uint32_t offset,
                                        unsigned bytes);
  std::uint32_t peek(std::optional<unsigned> bar, std::uint32_t offset, unsigned bytes) {
    return try_peek(bar, offset, bytes).value_or(0);
  }
  const RegisterFile& config_space() const { return config_space_; }
  void flag_decode_off(unsigned bar, bool writes, const Cause& cause);

 protected:
  Function(const sc_core::sc_module_name& name, const Header& header, Recorder& recorder,
           const Faults& faults = {});

  // Sets the interrupt line. Call it from one SC_METHOD, which is sensitive to interrupt_due() too.
  void drive_interrupt(const InterruptLine::Demand& demand) {
    interrupt.write(line_.follow(removed_ ? InterruptLine::Demand{} : demand, wire_of(interrupt)));
  }
  void note_acknowledgement() { line_.note_acknowledgement(); }
  const sc_core::sc_event& interrupt_due() const { return line_.due(); }

  // A bus first sends TLM_IGNORE_COMMAND as the address phase; an error then is a target abort.
  virtual void bar_transport(unsigned bar, tlm::tlm_generic_payload& payload,
                             sc_core::sc_time& delay) = 0;
  virtual unsigned bar_debug(unsigned bar, tlm::tlm_generic_payload& payload) = 0;

 private:
  // If the card has been removed, ends the access with a master abort and returns true.
  bool answer_if_removed(tlm::tlm_generic_payload& payload) const;
  void config_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  void follow_config_write();
  unsigned config_debug(tlm::tlm_generic_payload& payload);
  void serve_bar(int bar, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned serve_bar_debug(int bar, tlm::tlm_generic_payload& payload);

  Header header_;
  Recorder& recorder_;
  RegisterFile config_space_;
  sc_core::sc_event config_written_;
  InterruptLine line_;
  Fault removal_;
  Latency late_dma_;
  bool removed_ = false;
  Payload probe_;  // used by preview()
};

}  // namespace rc1000::pci
