// The interface between the devices and a virtual machine: its CPU's accesses, its RAM and its
// interrupt inputs.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>

namespace rc1000::platform {

// Members throw Error if the peer violates the protocol, and do nothing after it has disconnected.
class Transport {
 public:
  struct Access {
    unsigned slot;
    bool is_config;
    std::uint64_t address;               // on the bus, or else the offset in configuration space
    unsigned bytes;                      // 1, 2, 4 or 8
    std::optional<std::uint64_t> value;  // of a write
  };

  virtual ~Transport() = default;

  // Call this for each device, before the virtual machine starts.
  virtual void add_device(unsigned slot) = 0;

  // The next access, if it arrives within the timeout. The guest's CPU is blocked until complete().
  virtual std::optional<Access> next_access(std::chrono::milliseconds timeout) = 0;
  // Completes the access. All changes of the interrupt lines reach the guest before it resumes.
  virtual void complete(std::uint64_t value_read) = 0;
  // Sets an interrupt line's level. The INTA# of slot N is wired to line N modulo 4.
  virtual void set_interrupt(unsigned line, bool level) = 0;

  // The RAM from this address to the end of its range; empty where there is none. The span is valid
  // only until the next call of next_access().
  virtual std::span<std::uint8_t> ram_from(std::uint64_t address) = 0;

  virtual bool has_disconnected() const = 0;
};

}  // namespace rc1000::platform
