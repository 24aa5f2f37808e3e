#include "base/signals.h"

#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <string_view>

#include "base/error.h"

namespace rc1000 {

// Entries are never freed, since the handler may run on any thread.
struct RemovedOnInterrupt::Entry {
  std::string path;
  const Entry* older;
  std::atomic<bool> is_active = true;
};

namespace {

std::atomic<const RemovedOnInterrupt::Entry*> newest_file = nullptr;

std::atomic<pid_t> running_child = 0;

constexpr std::array kInterruptSignals = {SIGINT, SIGTERM, SIGHUP};
constexpr std::array kCrashSignals = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPIPE, SIGQUIT};

using Handler = void (*)(int);
Handler interceptor = nullptr;
std::array<std::optional<struct sigaction>, NSIG> intercepted_actions;

termios original_terminal;
std::atomic<int> modified_terminal = -1;

void restore_echo() {
  const int terminal = modified_terminal.exchange(-1);
  if (terminal >= 0) tcsetattr(terminal, TCSANOW, &original_terminal);
}

void write_to_stderr(std::string_view text) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
}

void on_interrupt(int signal) {
  restore_echo();
  if (const pid_t child = running_child; child > 0) kill(child, SIGKILL);
  for (const auto* file = newest_file.load(); file != nullptr; file = file->older) {
    if (file->is_active) unlink(file->path.c_str());
  }
  if (isatty(STDERR_FILENO) != 0) write_to_stderr("\r\033[K");  // erases the progress bar
  if (signal != SIGABRT) write_to_stderr("rc1000: interrupted\n");
  // A calling shell script stops only if its child dies of the signal.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

struct sigaction action_of(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  return action;
}

void intercept_if_fatal(int signal) {
  const struct sigaction before = action_of(signal);
  const bool is_fatal = before.sa_handler == SIG_DFL || before.sa_handler == on_interrupt;
  intercepted_actions[signal] = is_fatal ? std::optional(before) : std::nullopt;
  struct sigaction action{};
  action.sa_handler = interceptor;
  action.sa_flags = SA_RESTART | SA_ONSTACK;
  if (is_fatal) sigaction(signal, &action, nullptr);
}

// A stack overflow leaves a handler no room on the thread's own stack.
void provide_signal_stack() {
  static std::array<char, std::size_t{1} << 16> memory;
  const stack_t ours{.ss_sp = memory.data(), .ss_size = memory.size()};
  stack_t present{};
  sigaltstack(nullptr, &present);
  if ((present.ss_flags & SS_DISABLE) != 0) sigaltstack(&ours, nullptr);
}

sigset_t all_signals() {
  sigset_t all;
  sigfillset(&all);
  return all;
}

sigset_t child_exit_and_interrupts() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  for (const int signal : kInterruptSignals) {
    if (action_of(signal).sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  return signals;
}

}  // namespace

void install_signal_handlers() {
  for (const int signal : kInterruptSignals) {
    // A signal stays ignored under nohup, or in a background job.
    if (action_of(signal).sa_handler != SIG_IGN) std::signal(signal, on_interrupt);
  }
  std::signal(SIGABRT, on_interrupt);  // a rule's policy may be `abort`
  std::signal(SIGCHLD, SIG_DFL);       // if it were ignored, waitpid() would give no status
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

NoEchoTerminal::NoEchoTerminal(int terminal, Keys keys) {
  if (tcgetattr(terminal, &original_terminal) != 0) return;
  modified_terminal = terminal;
  termios changed = original_terminal;
  changed.c_lflag &= ~tcflag_t{ECHO};
  if (keys == Keys::kRaw) {
    changed.c_lflag &= ~tcflag_t{ICANON | IEXTEN};
    changed.c_iflag &= ~tcflag_t{ICRNL | IXON};
    changed.c_cc[VMIN] = 1;
    changed.c_cc[VINTR] = CTRL(']');
    changed.c_cc[VQUIT] = changed.c_cc[VSUSP] = _POSIX_VDISABLE;
  }
  tcsetattr(terminal, TCSANOW, &changed);
}

NoEchoTerminal::~NoEchoTerminal() {
  restore_echo();
}

void kill_on_interrupt(pid_t child) {
  running_child = child;
}

RemovedOnInterrupt::RemovedOnInterrupt(std::string path) : entry_(new Entry{std::move(path)}) {
  entry_->older = newest_file;
  while (!newest_file.compare_exchange_weak(entry_->older, entry_)) continue;
}

RemovedOnInterrupt::~RemovedOnInterrupt() {
  entry_->is_active = false;
}

bool is_crash(int signal) {
  return std::ranges::count(kCrashSignals, signal) > 0;
}

void intercept_fatal_signals(void (*handler)(int)) {
  interceptor = handler;
  provide_signal_stack();
  for (const int signal : kInterruptSignals) intercept_if_fatal(signal);
  for (const int signal : kCrashSignals) intercept_if_fatal(signal);
}

void stop_intercepting_signals() {
  for (int signal = 1; signal < NSIG; ++signal) {
    const auto& before = intercepted_actions[signal];
    if (before && action_of(signal).sa_handler == interceptor) sigaction(signal, &*before, nullptr);
  }
}

void resume_signal(int signal) {
  stop_intercepting_signals();
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, signal);
  pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
  std::raise(signal);
  constexpr int kKilledBySignal = 128;
  _exit(kKilledBySignal + signal);
}

sigset_t handled_interrupts() {
  sigset_t handled;
  sigemptyset(&handled);
  for (const int signal : kInterruptSignals) {
    const Handler handler = action_of(signal).sa_handler;
    if (handler != interceptor && handler != SIG_DFL && handler != SIG_IGN)
      sigaddset(&handled, signal);
  }
  return handled;
}

SavedSignalHandlers::SavedSignalHandlers() {
  for (int signal = 1; signal < kSignals; ++signal) saved_[signal] = action_of(signal);
}

SavedSignalHandlers::~SavedSignalHandlers() {
  for (int signal = 1; signal < kSignals; ++signal) sigaction(signal, &saved_[signal], nullptr);
}

BlockedSignals::BlockedSignals() : BlockedSignals(all_signals()) {}

BlockedSignals::BlockedSignals(const sigset_t& signals) {
  pthread_sigmask(SIG_BLOCK, &signals, &previous_);
}

BlockedSignals::~BlockedSignals() {
  pthread_sigmask(SIG_SETMASK, &previous_, nullptr);
}

DeferredInterrupts::DeferredInterrupts()
    : signals_(child_exit_and_interrupts()), blocked_(signals_) {}

void DeferredInterrupts::wait_for_child(std::chrono::milliseconds timeout) const {
  const timespec limit{timeout.count() / 1000, timeout.count() % 1000 * 1'000'000};
  const int signal = sigtimedwait(&signals_, nullptr, &limit);
  if (signal <= 0 || signal == SIGCHLD) return;
  std::raise(signal);  // it stays pending until the destructor
  throw run_failed("interrupted");
}

ForwardedSignals::ForwardedSignals()
    : signals_([] {
        sigset_t signals = child_exit_and_interrupts();
        for (const int signal : {SIGQUIT, SIGUSR1, SIGUSR2}) sigaddset(&signals, signal);
        return signals;
      }()),
      blocked_(signals_) {
  std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, the child's status is lost
}

void ForwardedSignals::forward_next(pid_t child) const {
  siginfo_t received{};
  const int signal = sigwaitinfo(&signals_, &received);
  if (signal > 0 && signal != SIGCHLD && received.si_code != SI_KERNEL) kill(child, signal);
}

void stop_ignoring_signals() {
  for (const int signal : {SIGPIPE, SIGXFSZ, SIGTTOU}) std::signal(signal, SIG_DFL);
}

void reset_signals_in_child() {
  stop_intercepting_signals();
  for (int signal = 1; signal < NSIG; ++signal) {
    if (action_of(signal).sa_handler == on_interrupt) std::signal(signal, SIG_DFL);
  }
  std::signal(SIGTTOU, SIG_IGN);  // the child's process group is in the background
  const sigset_t all = all_signals();
  pthread_sigmask(SIG_UNBLOCK, &all, nullptr);
}

void die_of_sigpipe() {
  std::signal(SIGPIPE, SIG_DFL);
  std::raise(SIGPIPE);
}

}  // namespace rc1000
