#include "sw/cli/qemu/qemu_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <thread>
#include <utility>

#include "sw/cli/console.h"
#include "sw/cli/failure.h"
#include "sw/cli/files.h"
#include "sw/cli/interrupt.h"
#include "sw/cli/programs.h"
#include "sw/cli/workshop.h"

namespace rc1000::cli {
namespace {

// Its input ends only if this program is killed outright. QEMU then dies too, but without a word.
constexpr const char* kMourner =
    "read -r _; echo 'rc1000: error: the simulator has died, so QEMU is stopped' >&2";

// The child is in a group of its own, so that Ctrl-C is left to this program. With no `input`, it
// dies with this thread.
pid_t start_child(std::vector<std::string> command, const std::vector<int>& inherited,
                  std::optional<int> input = {}) {
  const std::vector<char*> words = argument_vector(command);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0)
    throw Failure(Exit::kRunFailed, "{} cannot be run: {}", command[0], std::strerror(errno));
  if (child > 0) return child;

  // Until exec(), nothing but system calls.
  if (!input) prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
  std::signal(SIGTTOU, SIG_IGN);
  const int source = input ? *input : open("/dev/null", O_RDONLY | O_CLOEXEC);
  if (source >= 0) dup2(source, STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  for (const int file : inherited) fcntl(file, F_SETFD, 0);
  if (getppid() == parent) execvp(words[0], words.data());
  constexpr int kCannotRun = 127;
  _exit(kCannotRun);
}

int kill_and_reap(pid_t child) {
  int status = 0;
  kill(child, SIGKILL);
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

}  // namespace

void check_qemu_version(const std::string& program) {
  constexpr const char* kAdvice = "7.2 or 10.0 (Debian: qemu-system-x86)";
  const bool is_path = program.find('/') != std::string::npos;
  if (is_path ? access(program.c_str(), X_OK) != 0 : !is_on_path(program))
    throw Failure(Exit::kBadInput, "there is no program {}; install QEMU {}", program, kAdvice);
  Workshop workshop;
  workshop.start({program, "--version"}, workshop.log(), workshop.log());
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  while (!workshop.wait(std::chrono::seconds(1))) {
    if (std::chrono::steady_clock::now() > deadline)
      throw Failure(Exit::kBadInput, "{} --version has not ended within 10 s, as QEMU would",
                    program);
  }
  const std::string text = contents_of(workshop.log());
  std::pair version(0, 0);
  if (std::sscanf(text.c_str(), "QEMU emulator version %4d.%4d", &version.first, &version.second) !=
      2)
    throw Failure(Exit::kBadInput, "{} --version does not answer as QEMU does", program);

  const std::string name = fmt::format("QEMU {}.{}", version.first, version.second);
  if (version < std::pair(6, 1)) {
    throw Failure(Exit::kBadInput,
                  "{} does not work: it lacks the proxy device or the qtest object. Use {}", name,
                  kAdvice);
  }
  if (version != std::pair(7, 2) && version != std::pair(10, 0))
    print_message(fmt::format("warning: {} is untested; if it fails, use {}", name, kAdvice));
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

QemuProcess::QemuProcess(std::vector<std::string> command, const std::vector<int>& inherited)
    : process_(start_child(std::move(command), inherited)),
      mourner_(start_child({"/bin/sh", "-c", kMourner}, {}, lifeline_.far_end())) {
  kill_on_interrupt(mourner_);
}

void QemuProcess::kill() const {
  if (process_ > 0) ::kill(process_, SIGKILL);
}

void QemuProcess::allow_to_exit() const {
  siginfo_t ended{};
  for (int tries = 0; tries < 500; ++tries) {
    if (waitid(P_PID, process_, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0)
      return;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

int QemuProcess::finish() {
  if (process_ == 0) return status_;
  kill_on_interrupt(0);
  kill_and_reap(mourner_);
  return status_ = kill_and_reap(std::exchange(process_, 0));
}

}  // namespace rc1000::cli
