#include "base/process.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <thread>

#include "base/descriptor.h"
#include "base/error.h"
#include "base/signals.h"

namespace rc1000 {
namespace {

// The null-terminated array that exec() takes. It points into `words`.
std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_for(const ProcessOptions& options) {
  std::vector<std::string> variables;
  variables.reserve(options.variables.size());
  for (const auto& [name, value] : options.variables)
    variables.push_back(fmt::format("{}={}", name, value));
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!options.variables.contains({*variable, std::strcspn(*variable, "=")}))
      variables.emplace_back(*variable);
  }
  return variables;
}

// Returns 0 in the child.
pid_t start_child(pid_t (*fork_function)(), bool dies_with_parent, bool is_in_foreground = false) {
  const pid_t parent = getpid();
  const pid_t child = fork_function();
  if (child < 0) throw run_failed("no process can be started: {}", std::strerror(errno));
  if (!is_in_foreground) setpgid(child, child);  // in both processes, since either may run first
  if (child != 0 || !dies_with_parent) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  return 0;
}

}  // namespace

Process::Process(std::vector<std::string> command, const ProcessOptions& options) {
  std::vector<std::string> environment = environment_for(options);
  const std::vector<char*> arguments = pointers_to(command);
  const std::vector<char*> variables = pointers_to(environment);

  // The pipe reaches EOF if exec() succeeds. Otherwise it carries errno.
  std::array<int, 2> ends{-1, -1};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw run_failed("{} cannot be run: {}", command[0], std::strerror(errno));
  const Descriptor reader(ends[0]);
  {
    const Descriptor writer(ends[1]);
    const BlockedSignals blocked;  // the parent's handlers must not run in the child
    // _Fork() skips the pthread_atfork() handlers of libraries such as MPI.
    pid_ = start_child(_Fork, options.dies_with_parent, options.is_in_foreground);
    if (pid_ == 0) {
      // Only async-signal-safe calls are allowed until exec().
      reset_signals_in_child();
      if (options.is_in_foreground) stop_ignoring_signals();
      const int input =
          options.input >= 0 ? options.input : open("/dev/null", O_RDONLY | O_CLOEXEC);
      if (input >= 0) dup2(input, STDIN_FILENO);
      dup2(options.output, STDOUT_FILENO);
      dup2(options.errors, STDERR_FILENO);
      for (const int file : options.inherited) fcntl(file, F_SETFD, 0);
      if (options.before_exec) options.before_exec();
      execvpe(arguments[0], arguments.data(), variables.data());
      writer.write(std::array{static_cast<std::uint8_t>(errno)});
      _exit(EXIT_FAILURE);
    }
  }
  std::uint8_t error = 0;
  if (reader.read({&error, 1}, std::nullopt) != 1) return;
  wait();
  throw run_failed("{} cannot be run: {}", command[0], std::strerror(error));
}

Process::Process(const std::function<int()>& function) {
  const BlockedSignals blocked;
  pid_ = start_child(fork, true);
  if (pid_ != 0) return;
  reset_signals_in_child();
  // An exception must not unwind into the parent's code.
  _exit([&]() noexcept { return function(); }());
}

Process::~Process() {
  signal_group(SIGKILL);
  wait();
}

void Process::signal_group(int signal) const {
  if (!status_) kill(-pid_, signal);
}

bool Process::exits_within(std::chrono::milliseconds timeout) const {
  constexpr std::chrono::milliseconds kPollInterval{5};
  for (;; timeout -= kPollInterval) {
    siginfo_t exited{};
    if (waitid(P_PID, pid_, &exited, WEXITED | WNOHANG | WNOWAIT) != 0 || exited.si_pid != 0)
      return true;
    if (timeout.count() <= 0) return false;
    std::this_thread::sleep_for(kPollInterval);
  }
}

int Process::wait() {
  if (status_) return *status_;
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
  return status_.emplace(status);
}

int run_in_foreground(std::vector<std::string> command) {
  const ForwardedSignals signals;
  Process child(std::move(command), {.input = STDIN_FILENO,
                                     .output = STDOUT_FILENO,
                                     .dies_with_parent = true,
                                     .is_in_foreground = true});
  while (!child.exits_within({})) signals.forward_next(child.pid());
  return child.wait();
}

OrphanReaper::OrphanReaper() {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

// Each child that is killed may leave further orphans.
OrphanReaper::~OrphanReaper() {
  for (pid_t child = 0; std::ifstream("/proc/thread-self/children") >> child;) {
    if (kill(child, SIGKILL) != 0) break;
    waitpid(child, nullptr, 0);
  }
  prctl(PR_SET_CHILD_SUBREAPER, 0);
}

int shell_status(int status) {
  constexpr int kSignalStatus = 128;
  return WIFSIGNALED(status) ? kSignalStatus + WTERMSIG(status) : WEXITSTATUS(status);
}

bool is_on_path(const std::string& program) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (access((std::filesystem::path(folder) / program).c_str(), X_OK) == 0) return true;
  }
  return false;
}

std::size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace rc1000
