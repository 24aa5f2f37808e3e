// Presents a user's TLM module (<rc1000/device.h>) as a PCI function.
//
// The module sees plain reads and writes, one at a time, from a thread of the adapter. A read holds
// the bus until it returns. A write is posted, so the module may start a DMA from it. Until that
// write has returned, the adapter answers further accesses with a retry.
#pragma once

#include <rc1000/device.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <systemc>

#include "models/pci/dma_faults.h"
#include "models/pci/function.h"
#include "models/pci/mapped_bar.h"

namespace rc1000::pci {

class DeviceAdapter : public Function {
 public:
  // Throws Error if the description is invalid. Call it before constructing an adapter.
  static void validate(const PciDevice& device);

  // `device` must outlive the adapter. Throws Error if a register map is invalid.
  DeviceAdapter(const sc_core::sc_module_name& name, const PciDevice& device, Recorder& recorder,
                const Faults& faults, const DmaFaults::Plan& dma_faults);

  // State for the checker, which reports a driver's rule violations.
  std::span<const Register> registers(unsigned bar) const;
  bool has_posted_write() const { return access_ && !access_->is_read(); }
  bool is_transferring() const { return transfers_in_progress_ > 0; }
  std::uint64_t transfers() const { return transfers_; }
  // The latest write, which is assumed to be the cause of the device's activity.
  const Cause& last_write() const { return last_write_; }

 private:
  SC_HAS_PROCESS(DeviceAdapter);

  struct Target {
    Target(unsigned number, const PciDevice::Bar& bar, Recorder& recorder, Track accesses);

    tlm_utils::simple_initiator_socket<DeviceAdapter> socket;
    MappedBar map;
  };
  // A copy of an access, without the platform's extensions.
  struct PlainAccess {
    PlainAccess(unsigned bar_number, const tlm::tlm_generic_payload& payload);

    bool is_read() const { return command == tlm::TLM_READ_COMMAND; }
    // Such as "the read of offset 0x4 of BAR0".
    std::string describe() const;

    unsigned bar;
    tlm::tlm_command command;
    std::uint64_t offset;
    unsigned bytes;
    std::array<std::uint8_t, kWordBytes> data{};
    std::optional<std::array<std::uint8_t, kWordBytes>> enables;
    Cause cause;
    Picoseconds since = now();
  };

  void bar_transport(unsigned bar, tlm::tlm_generic_payload& payload,
                     sc_core::sc_time& delay) override;
  unsigned bar_debug(unsigned bar, tlm::tlm_generic_payload& payload) override;
  void answer_address_phase(tlm::tlm_generic_payload& payload);
  void serve_read(unsigned bar, tlm::tlm_generic_payload& payload);
  void serve_accesses();
  // Returns the reason why the access failed, or an empty string.
  std::string call_module(PlainAccess& access);
  void count_access();

  void serve_dma(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned serve_dma_debug(tlm::tlm_generic_payload& payload) {
    return dma->transport_dbg(payload);
  }
  bool may_master(const tlm::tlm_generic_payload& payload);
  void transfer(tlm::tlm_generic_payload& payload);
  // Moves `bytes` bytes from `offset` of the payload, with the fault at the first of them.
  bool move(const tlm::tlm_generic_payload& payload, unsigned offset, unsigned bytes,
            const Cause& cause, const std::optional<DmaFaults::Injection>& injection);

  void drive_outputs();
  // Reports a bug in the user's module. This is not an injected fault.
  void flag_fault(const std::string& message, const Cause& cause, const std::string& fix = {});

  Recorder& recorder_;
  std::array<std::unique_ptr<Target>, kBars> targets_;
  tlm_utils::simple_target_socket_optional<DeviceAdapter> from_module_{"from_module"};
  sc_core::sc_signal<bool, sc_core::SC_UNCHECKED_WRITERS> level_{"level"};
  bool has_dma_;

  std::optional<PlainAccess> access_;  // the one that is queued or that the module is handling
  sc_core::sc_event queued_;
  sc_core::sc_event read_returned_;
  std::array<std::uint8_t, kWordBytes> read_data_{};
  std::string read_failure_;
  sc_core::sc_process_handle worker_;  // the thread that calls the module
  Cause last_write_;
  std::uint64_t accesses_while_raised_ = 0;

  DmaFaults dma_faults_;
  Track dma_track_;
  Signal dma_signal_;
  sc_core::sc_mutex dma_turn_{"dma_turn"};
  Request request_;
  unsigned transfers_in_progress_ = 0;
  std::uint64_t transfers_ = 0;
  Cause latest_activity_;  // the last write or transfer, as the cause of an interrupt
};

}  // namespace rc1000::pci
