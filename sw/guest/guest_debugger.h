// gdb on the guest's kernel, through QEMU's stub: a script that attaches and gives the modules'
// symbols, and a way to stop the guest.
#pragma once

#include <map>

#include "platform/guest/socket_pair.h"
#include "sw/cli/output.h"
#include "sw/cli/qemu/guest_request.h"

namespace rc1000::cli {

class GuestDebugger {
 public:
  // Throws Failure.
  explicit GuestDebugger(const GuestRequest& request);
  ~GuestDebugger();
  GuestDebugger(const GuestDebugger&) = delete;
  GuestDebugger& operator=(const GuestDebugger&) = delete;

  std::vector<std::string> arguments() const;
  platform::SocketPair& monitor() { return monitor_; }

  void note_section(std::size_t module, const std::string& name, std::uint64_t address);
  // Stops the guest, writes the script and says how to use it. Throws Failure.
  void await_gdb();
  // If an access is under way, the guest stops a few instructions after it.
  void stop_guest() const;

 private:
  const GuestRequest& request_;
  std::filesystem::path socket_;
  RemovedOnInterrupt removal_{socket_};
  Output script_;
  platform::SocketPair monitor_;
  std::map<std::size_t, std::string> sections_;  // as options of add-symbol-file
};

}  // namespace rc1000::cli
