// Checks that a driver acknowledges one device's interrupts, and flushes each acknowledgement.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <systemc>
#include <vector>

#include "platform/machine/device_list.h"

namespace rc1000::platform {

// Reports that the interrupt is still pending. `when` ends that sentence.
void flag_unacknowledged(Device& device, const std::string& when, const Cause& cause);

class InterruptCheck : public sc_core::sc_module {
 public:
  // `node` lists all devices of the node, including any that share this device's line.
  InterruptCheck(const sc_core::sc_module_name& name, Device& device, const DeviceList& node);

  // Called before and after rc1000_irq_wait(). wait_ended() is called only if an interrupt arrived.
  void wait_started();
  void wait_ended(const Cause& call);

  // Called before and after each call of a handler. `requested` is the call that installed it.
  void handler_started(const Cause& requested);
  void handler_returned(const Cause& requested);
  // Like Linux, the host disables a handler that never clears the line, until the line rises again.
  bool is_handler_disabled() const;
  void enable_handler() { ineffective_calls_ = 0; }

  // A handler that has been called again for an interrupt that is still pending has misled its
  // driver. The first function then replaces a violation that may be a consequence, and the second
  // reports the handler when the program exits.
  void attribute_to_handler(Violation& violation) const;
  void at_exit() const;

 private:
  SC_HAS_PROCESS(InterruptCheck);

  // Identifies a pending interrupt by the number of acknowledgements so far, so the value stays the
  // same until the next acknowledgement. Empty if no interrupt is pending.
  using Pending = std::optional<std::uint64_t>;
  // Writes were still posted when the driver was last ready for an interrupt.
  struct Unflushed {
    std::uint64_t last_write;  // the sequence number of the last posted write
    Pending pending;
    const char* field;
    const char* occasion;
  };

  static Pending pending_in(Device& device);
  Pending pending_on_line() const;
  void watch_posted_writes(const char* occasion);
  void on_line_fall();
  std::optional<Violation> repeated_call() const;

  Device& device_;
  std::vector<Device*> on_line_;  // the devices that share the interrupt line, this one first
  Pending taken_;                 // the interrupt that the last wait returned for
  Pending pending_at_entry_;
  Pending pending_at_last_entry_;
  unsigned ineffective_calls_ = 0;
  Cause handler_;
  Pending own_at_entry_;  // as pending_at_entry_, for this device alone
  unsigned calls_for_own_ = 0;
  std::optional<Unflushed> unflushed_;
};

}  // namespace rc1000::platform
