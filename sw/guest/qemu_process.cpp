#include "sw/guest/qemu_process.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <thread>
#include <utility>

#include "base/files.h"
#include "base/process_pool.h"
#include "base/signals.h"

namespace rc1000::guest {
namespace {

// The watchdog process. Its stdin reaches EOF only if the simulator is killed; it then prints why
// QEMU has exited.
constexpr const char* kWatchdogScript =
    "read -r _; echo 'rc1000: error: the simulator has died, so QEMU is stopped' >&2";

}  // namespace

void check_qemu_version(const std::string& program, Observer& observer) {
  constexpr const char* kAdvice = "7.2 or 10.0 (Debian: qemu-system-x86)";
  const bool is_path = program.find('/') != std::string::npos;
  if (is_path ? access(program.c_str(), X_OK) != 0 : !is_on_path(program))
    throw bad_input("there is no program {}; install QEMU {}", program, kAdvice);
  ProcessPool pool;
  pool.start({program, "--version"}, pool.log(), pool.log());
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  while (!pool.wait(std::chrono::seconds(1))) {
    if (std::chrono::steady_clock::now() > deadline)
      throw bad_input("{} --version has not ended within 10 s, as QEMU would", program);
  }
  const std::string text = read_file(pool.log());
  std::pair version(0, 0);
  if (std::sscanf(text.c_str(), "QEMU emulator version %4d.%4d", &version.first, &version.second) !=
      2)
    throw bad_input("{} --version does not answer as QEMU does", program);

  const std::string name = fmt::format("QEMU {}.{}", version.first, version.second);
  if (version < std::pair(6, 1)) {
    throw bad_input("{} does not work: it lacks the proxy device or the qtest object. Use {}", name,
                    kAdvice);
  }
  if (version != std::pair(7, 2) && version != std::pair(10, 0))
    observer.message(fmt::format("warning: {} is untested; if it fails, use {}", name, kAdvice));
}

std::uint64_t guest_tsc_khz() {
#ifdef __x86_64__
  using Clock = std::chrono::steady_clock;
  // The shortest of several readings, so that being preempted in one of them does not matter.
  const auto read_both = [] {
    std::pair<Clock::time_point, std::uint64_t> best;
    std::uint64_t shortest = UINT64_MAX;
    for (int reading = 0; reading < 5; ++reading) {
      const std::uint64_t before = __builtin_ia32_rdtsc();
      const Clock::time_point time = Clock::now();
      const std::uint64_t length = __builtin_ia32_rdtsc() - before;
      if (length < shortest) best = {time, before};
      shortest = std::min(shortest, length);
    }
    return best;
  };
  const auto [start, first] = read_both();
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  const auto [end, last] = read_both();
  return (last - first) * 1'000'000 / std::chrono::nanoseconds(end - start).count();
#else
  return 1'000'000;  // QEMU counts nanoseconds where the host has no such counter
#endif
}

QemuProcess::QemuProcess(std::vector<std::string> command, std::vector<int> inherited)
    : qemu_(std::move(command), {.inherited = std::move(inherited), .dies_with_parent = true}),
      watchdog_({"/bin/sh", "-c", kWatchdogScript}, {.input = watchdog_input_.far_end()}) {
  kill_on_interrupt(watchdog_.pid());
}

QemuProcess::~QemuProcess() {
  kill_on_interrupt(0);
}

void QemuProcess::kill(bool is_exiting) const {
  if (is_exiting) qemu_.exits_within(std::chrono::seconds(5));
  qemu_.signal_group(SIGKILL);
}

int QemuProcess::finish() {
  kill(false);
  return qemu_.wait();
}

}  // namespace rc1000::guest
