// QEMU's gdb stub, and its monitor (QMP), which can pause the guest and says when it is paused.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/signals.h"
#include "platform/guest/socket_pair.h"
#include "sw/guest/guest_request.h"

namespace rc1000::guest {

class QemuMonitor {
 public:
  // The stub's socket is next to `script`. Throws Error.
  QemuMonitor(const std::filesystem::path& script, const char* label);
  ~QemuMonitor();
  QemuMonitor(const QemuMonitor&) = delete;
  QemuMonitor& operator=(const QemuMonitor&) = delete;

  std::vector<std::string> arguments() const;
  platform::SocketPair& socket() { return monitor_; }
  std::string gdb_commands() const { return "target remote " + stub_.string() + "\n"; }

  // If an access is in progress, the guest stops a few instructions after it.
  void stop_guest() const;
  // QEMU announces a pause before gdb can read memory, and its end before the guest runs.
  bool is_guest_paused();

 private:
  std::filesystem::path stub_;
  RemovedOnInterrupt removal_{stub_};
  platform::SocketPair monitor_;
  std::string events_;  // an incomplete line
  bool is_paused_ = false;
};

}  // namespace rc1000::guest
