// The interface between the devices and a virtual machine: its CPU's accesses, its RAM, its
// interrupt inputs and its time. This header does not include SystemC.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/rules.h"
#include "base/time.h"

namespace rc1000::platform {

// The simulated side, which a Transport drives.
class GuestBus {
 public:
  struct Access {
    std::optional<unsigned> config_slot;  // none for an access to a BAR
    std::uint64_t address;                // on the bus, or else the offset in configuration space
    unsigned bytes;                       // 1, 2, 4 or 8
    std::optional<std::uint64_t> value;   // of a write
  };

  virtual ~GuestBus() = default;

  // Takes simulated time, and returns the value read.
  virtual std::uint64_t perform(const Access& access) = 0;
  // Reads for a debugger, with no side effect, no record and no diagnostic.
  virtual std::uint64_t peek(const Access& access) = 0;

  // A bit for each line. The INTA# of slot N is wired to line N modulo 4.
  virtual unsigned interrupt_levels() const = 0;
  // The time from an interrupt's rise to its handler.
  virtual Picoseconds interrupt_latency() = 0;
  virtual void note_interrupt_taken(unsigned line) = 0;

  virtual Picoseconds time() const = 0;
  // The time of the devices' next event, or nothing if they are idle.
  virtual std::optional<Picoseconds> next_activity() const = 0;
  // Simulates up to this time, or until an interrupt line changes.
  virtual void run_until(Picoseconds end) = 0;

  // Looks for the kernel's own reports in a line of its log. Returns the text to show for it.
  virtual std::string note_log_line(std::string_view line) = 0;
  // Call this when the kernel does anything but log.
  virtual void end_of_log() = 0;
  // Reports a guest that makes no progress, and stops it. Returns false if the rule is tolerated.
  virtual bool report_hang(Rule rule, const std::string& message) = 0;
  // The same, for a kernel that is about to be made to panic. Its stack gives the source line.
  virtual bool expect_panic(Rule rule, const std::string& message) = 0;

  // Flushes the recordings and serves a debugger. Call it often. Once it has returned false, the
  // guest must not continue.
  virtual bool keep_running() = 0;
};

// Members throw Error if the peer violates the protocol.
class Transport {
 public:
  virtual ~Transport() = default;

  // Whether the guest's clock is the simulator's, so that its runs repeat.
  virtual bool has_simulated_time() const = 0;
  // Call this for each device, before the virtual machine starts.
  virtual void add_device(unsigned /*slot*/) {}
  // Serves the guest until it ends or must stop. Call it from an SC_THREAD.
  virtual void serve(GuestBus& bus) = 0;
  // The RAM from this address to the end of its range; empty where there is none. The span stays
  // valid as long as this object.
  virtual std::span<std::uint8_t> ram_from(std::uint64_t address) = 0;
};

}  // namespace rc1000::platform
