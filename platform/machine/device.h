// One entry in a node's list of devices: an RC1000, the GPU, or a user's own.
//
// This interface is all that the host API, the checker and a guest (a virtual machine) use of a
// device. Optional operations have a default for a device that lacks the feature.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <systemc>
#include <vector>

#include "base/error.h"
#include "models/host/bridge.h"
#include "models/pci/function.h"
#include "traces/recorder/recorder.h"

namespace rc1000::platform {

// One access by a CPU to a device.
struct CpuAccess {
  std::optional<unsigned> bar;  // none for configuration space
  std::uint64_t offset;
  unsigned bytes;
  std::optional<std::uint32_t> value;  // of a write

  // Returns "BAR0" to "BAR5", or "configuration space".
  const char* place() const;
};

// On-board memory that a program can point to directly.
class SramBanks {
 public:
  virtual ~SramBanks() = default;
  // Returns the memory. After this call, every byte counts as written by the program.
  virtual std::span<std::uint8_t> expose() = 0;
  // Returns the memory as it is now, with no effect on the run or on the checker.
  virtual std::span<const std::uint8_t> contents() = 0;
  virtual unsigned held_by_host() const = 0;  // a bit for each bank
};

class Device {
 public:
  struct Identity {
    unsigned node;
    std::string name;   // the end of its path, as in node0.board1
    std::string title;  // in a sentence, as in "the GPU"
    std::string label;  // in results and in the records of its mappings, as in "fpga1"
    bool is_named_in_diagnostics;
  };
  // Where the device is plugged in.
  struct Slot {
    host::Bridge* bridge = nullptr;
    unsigned number = 0;
    const sc_core::sc_in<bool>* interrupt = nullptr;  // the host's input, which may be shared
  };

  struct RegisterBlock {
    unsigned bar;
    std::string title;
    std::span<const Register> registers;
  };
  struct UnfinishedWork {
    std::string description;  // as in "the transfer that this line started is not done"
    Cause started;
  };

  virtual ~Device() = default;

  const std::string& name() const { return identity_.name; }
  const std::string& title() const { return identity_.title; }
  const std::string& label() const { return identity_.label; }
  // How a diagnostic's message refers to the device: "the device" if recorder() already adds the
  // device's name to the message, and otherwise title().
  std::string subject() const { return identity_.is_named_in_diagnostics ? "the device" : title(); }
  Recorder& recorder() { return recorder_; }

  virtual pci::Function& function() = 0;
  const Slot& slot() const { return slot_; }
  void plug_into(const Slot& slot) { slot_ = slot; }

  // ---- Its life cycle

  // Does slow set-up now, so that a failure comes before a job starts. Throws Error.
  virtual void prepare() {}
  // Declares the waveform signals of the design that fpga.design names, before it is loaded.
  virtual void expect_default_design() {}
  // Initialises the device at power-on, when there is no host API to load a design. Blocks.
  virtual void power_on() {}
  // Ends the device's simulation, and reports any failure that is still unreported.
  virtual void finish() {}

  // ---- The two host API operations that bypass the PCI bus

  // Loads a design into the FPGA, and blocks until done. A null `design` means fpga.design.
  virtual void load_design(const char* /*design*/, const Cause& /*cause*/) {
    throw Error(RC1000_E_UNSUPPORTED, "{} has no FPGA to load a design into", title());
  }
  virtual SramBanks* banks() { return nullptr; }

  // ---- For the checker. Only note_timeout() and writes_a_key() have a side effect.

  // Whether the device is performing an operation that will finish by itself.
  virtual bool is_busy() = 0;
  // Whether the device moves data in a loop that only the driver can end, such as a DMA ring.
  virtual bool is_streaming() { return false; }
  // Whether the device has accepted a transfer or a command, and not completed it.
  virtual bool has_pending_work() = 0;
  // A value that changes whenever the device starts a transfer or exchanges a message with the
  // host.
  virtual std::uint64_t activity() { return 0; }
  virtual std::vector<UnfinishedWork> unfinished_work() { return {}; }
  // Called when a wait by the host has timed out.
  virtual void note_timeout() {}

  virtual std::vector<RegisterBlock> register_blocks() = 0;
  // Returns the register that starts at this offset, or null.
  const Register* register_at(unsigned bar, std::uint64_t offset);
  // Returns the name of the access's target, as in "INTCSR" or "BAR2".
  virtual std::string target_of(const CpuAccess& access);

  // Sentences for the report of a hang.
  virtual std::vector<std::string> state() = 0;
  // The most likely reason for a missing interrupt, or nothing.
  virtual std::string summary() { return {}; }
  // Lines for rc1000_dump(), beyond the registers.
  virtual std::vector<std::string> dump() { return {}; }

  // A guest cannot mark its cipher keys or its interrupt handler, so both are inferred from its
  // accesses.
  virtual bool writes_a_key(const CpuAccess& /*access*/) { return false; }
  virtual bool reads_interrupt_status(const CpuAccess& access) { return !access.value; }

 protected:
  Device(Identity identity, const Recorder& machine);

  const Identity& identity() const { return identity_; }

 private:
  Identity identity_;
  Recorder recorder_;
  Slot slot_;
};

// Lists the fields of a register's value that are not zero, as in " ENABLE WIDTH=0x3".
std::string describe_fields(const Register& description, std::uint32_t value);

}  // namespace rc1000::platform
