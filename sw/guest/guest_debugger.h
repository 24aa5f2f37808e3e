// Debugs the guest's kernel through QEMU's gdb stub. It writes a gdb script that attaches and loads
// the modules' symbols, and it can pause the guest.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/observer.h"
#include "base/output.h"
#include "base/signals.h"
#include "platform/guest/socket_pair.h"
#include "sw/guest/guest_request.h"

namespace rc1000::guest {

class GuestDebugger {
 public:
  // Throws Error.
  GuestDebugger(const GuestRequest& request, Observer& observer);
  ~GuestDebugger();
  GuestDebugger(const GuestDebugger&) = delete;
  GuestDebugger& operator=(const GuestDebugger&) = delete;

  // QEMU's command-line arguments for the gdb stub and the monitor.
  std::vector<std::string> arguments() const;
  platform::SocketPair& monitor() { return monitor_; }

  void add_section(std::size_t module, const std::string& name, std::uint64_t address);
  // Stops the guest, writes the script and says how to use it. Throws Error.
  void wait_for_gdb();
  // If an access is in progress, the guest stops a few instructions after it.
  void stop_guest() const;

 private:
  const GuestRequest& request_;
  Observer& observer_;
  std::filesystem::path socket_;
  RemovedOnInterrupt removal_{socket_};
  Output script_;
  platform::SocketPair monitor_;
  std::map<std::size_t, std::string> sections_;  // as options of add-symbol-file
};

}  // namespace rc1000::guest
