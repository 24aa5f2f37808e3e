// Runs QEMU as a child process that is killed when this program ends, even by a crash.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "base/observer.h"
#include "base/process.h"
#include "platform/guest/socket_pair.h"

namespace rc1000::guest {

// Throws Error for a program that is missing or known not to work. Warns of one that is untested.
void check_qemu_version(const std::string& program, Observer& observer);

// The rate of the guest's time-stamp counter, which is this computer's. Linux needs it as an
// argument: on a microvm its own calibration often fails, and the boot then hangs.
std::uint64_t guest_tsc_khz();

class QemuProcess {
 public:
  // It inherits standard error and these descriptors. Call this in the main thread, since QEMU dies
  // with the calling thread.
  QemuProcess(std::vector<std::string> command, std::vector<int> inherited);
  ~QemuProcess();
  QemuProcess(const QemuProcess&) = delete;
  QemuProcess& operator=(const QemuProcess&) = delete;

  // Any thread may call this, until finish(). If `is_exiting`, QEMU first gets five seconds to exit
  // by itself, so that its own exit status is kept.
  void kill(bool is_exiting) const;

  // Kills QEMU if it is still running. Returns its waitpid() status.
  int finish();

 private:
  platform::SocketPair watchdog_input_;
  Process qemu_;
  Process watchdog_;
};

}  // namespace rc1000::guest
