// QEMU as a child that cannot outlive this program, however that ends.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "platform/guest/socket_pair.h"

namespace rc1000::cli {

// Throws Failure for a program that is missing or known not to work. Warns of one that is untested.
void check_qemu_version(const std::string& program);

// The rate of the guest's time-stamp counter, which is this computer's. Linux must be told it: on a
// microvm its own calibration often fails, and the boot then hangs.
std::uint64_t guest_tsc_khz();

class QemuProcess {
 public:
  // It inherits standard error and these descriptors. Start it from the main thread, with which it
  // dies.
  QemuProcess(std::vector<std::string> command, const std::vector<int>& inherited);
  ~QemuProcess() { finish(); }
  QemuProcess(const QemuProcess&) = delete;
  QemuProcess& operator=(const QemuProcess&) = delete;

  // Any thread may call this, until finish().
  void kill() const;
  // One that has closed its sockets is about to give its own status. Waits five seconds at most.
  void allow_to_exit() const;
  // Kills it if it still runs. Returns its status, as waitpid() gives it.
  int finish();

 private:
  platform::SocketPair lifeline_;
  pid_t process_;
  pid_t mourner_;
  int status_ = 0;
};

}  // namespace rc1000::cli
