// What differs between QEMU and User-Mode Linux: the process, its ports and its debugger.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/descriptor.h"
#include "platform/guest/guest_machine.h"
#include "sw/guest/init_protocol.h"

namespace rc1000::guest {

class VirtualMachine {
 public:
  struct Parts {
    const GuestRequest& request;
    const Descriptor& initramfs;
    const Descriptor& disk;  // receives the files to fetch
    InitProtocol& init;
    GuestDebugger* debugger;  // may be null
    Observer& observer;
  };

  virtual ~VirtualMachine() = default;

  virtual platform::Transport& transport() = 0;
  // Starts the guest's process, calls `simulate`, and ends the process. Returns nothing if the
  // guest has not finished. Throws Error.
  virtual std::optional<InitProtocol::Result> run(const std::function<void()>& simulate) = 0;
  // After run() has returned nothing: how the process has failed, or "" if only the guest has.
  virtual std::string process_failure() const = 0;
  virtual void stop_for_debugger() = 0;
};

// Both throw Error if that kind of guest cannot run here.
std::unique_ptr<VirtualMachine> make_qemu(const VirtualMachine::Parts& parts);
std::unique_ptr<VirtualMachine> make_uml(const VirtualMachine::Parts& parts);

// "QEMU has died of signal 9 (Killed)", or "" for the waitpid() status 0.
std::string describe_exit(const char* program, int status);

}  // namespace rc1000::guest
