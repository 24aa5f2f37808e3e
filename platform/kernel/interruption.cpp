#include "platform/kernel/interruption.h"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <mutex>
#include <optional>
#include <utility>

namespace rc1000::platform {
namespace {

using namespace std::chrono_literals;

constexpr std::array kInterruptSignals = {SIGINT, SIGTERM, SIGHUP};
constexpr std::array kCrashSignals = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPIPE, SIGQUIT};

constexpr auto kPollInterval = 100ms;
// After this, a simulation that has not reached check_signals() is taken to be stuck, as in an
// endless loop.
constexpr auto kHeedTimeout = 2s;
// Closing can deadlock, if the stopped thread holds one of malloc's locks.
constexpr auto kClosingTimeout = 10s;

std::array<std::optional<struct sigaction>, NSIG> replaced;
std::atomic<int> noted_signal = 0;
std::atomic<bool> closing_files = false;
std::atomic<bool> files_closed = false;
sem_t wake_watcher;
pid_t owner = 0;  // 0 unless there is an Interruption

std::timed_mutex simulator;
std::atomic<pthread_t> holder{};  // of that lock
std::atomic<bool> holder_must_stop = false;
std::atomic<bool> holder_has_stopped = false;
std::optional<sigset_t> program_mask;  // while its signals are held back
std::mutex polling;                    // fork() waits for this

void note(int signal);

void restore_handlers() {
  for (int signal = 1; signal < NSIG; ++signal) {
    const auto& before = replaced[signal];
    struct sigaction present{};
    if (before && sigaction(signal, nullptr, &present) == 0 && present.sa_handler == note)
      sigaction(signal, &*before, nullptr);
  }
}

[[noreturn]] void pass_on(int signal) {
  restore_handlers();
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, signal);
  pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
  std::raise(signal);
  constexpr int kKilledBySignal = 128;
  _exit(kKilledBySignal + signal);
}

// Safe in a signal handler.
bool wait_until_set(const std::atomic<bool>& flag, std::chrono::milliseconds timeout) {
  for (; !flag && timeout > 0ms; timeout -= 1ms) std::this_thread::sleep_for(1ms);
  return flag;
}

void note(int signal) {
  if (getpid() != owner) pass_on(signal);  // a child of fork() has no files, and no watcher
  const bool is_holder = holder == pthread_self();
  const bool stops = is_crash(signal) || (is_holder && holder_must_stop);
  if (stops && is_holder) holder_has_stopped = true;
  noted_signal = signal;
  sem_post(&wake_watcher);
  if (!stops) return;
  wait_until_set(files_closed, kClosingTimeout);
  pass_on(signal);
}

void replace_handler(int signal, bool even_if_handled) {
  struct sigaction before{};
  sigaction(signal, nullptr, &before);
  const bool is_fatal =
      before.sa_handler == SIG_DFL || (even_if_handled && before.sa_handler != SIG_IGN);
  replaced[signal] = is_fatal ? std::optional(before) : std::nullopt;
  struct sigaction action{};
  action.sa_handler = note;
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

// Returns whether the semaphore was posted.
bool wait_for_wakeup(std::chrono::nanoseconds timeout) {
  const std::int64_t nanoseconds =
      (std::chrono::steady_clock::now().time_since_epoch() + timeout).count();
  const timespec deadline{nanoseconds / std::nano::den, nanoseconds % std::nano::den};
  return sem_clockwait(&wake_watcher, CLOCK_MONOTONIC, &deadline) == 0;
}

// Returns whether no other thread is in the simulator any more.
bool take_simulator() {
  if (holder_has_stopped || simulator.try_lock_for(kHeedTimeout)) return true;
  if (closing_files) return false;
  holder_must_stop = true;
  if (const pthread_t stuck = holder; stuck != pthread_t{}) pthread_kill(stuck, noted_signal);
  return wait_until_set(holder_has_stopped, 1s);
}

}  // namespace

bool is_crash(int signal) {
  return std::ranges::count(kCrashSignals, signal) > 0;
}

void SimulatorLock::lock() {
  simulator.lock();
  holder.store(pthread_self(), std::memory_order_relaxed);
  if (owner == 0) return;
  sigset_t handled;
  sigemptyset(&handled);
  for (const int signal : kInterruptSignals) {
    struct sigaction present{};
    sigaction(signal, nullptr, &present);
    const auto handler = present.sa_handler;
    if (handler != note && handler != SIG_DFL && handler != SIG_IGN) sigaddset(&handled, signal);
  }
  if (sigisemptyset(&handled) == 0) pthread_sigmask(SIG_BLOCK, &handled, &program_mask.emplace());
}

void SimulatorLock::unlock() {
  const std::optional<sigset_t> mask = std::exchange(program_mask, std::nullopt);
  holder.store({}, std::memory_order_relaxed);
  simulator.unlock();
  if (mask) pthread_sigmask(SIG_SETMASK, &*mask, nullptr);
}

Interruption::Interruption(bool handlers_end_program, std::function<void(int)> close_files,
                           std::function<void()> poll)
    : close_files_(std::move(close_files)), poll_(std::move(poll)) {
  [[maybe_unused]] static const int kRegistered =
      pthread_atfork([] { polling.lock(); }, [] { polling.unlock(); }, [] { polling.unlock(); });
  owner = getpid();
  sem_init(&wake_watcher, 0, 0);
  provide_signal_stack();
  for (const int signal : kInterruptSignals) replace_handler(signal, handlers_end_program);
  for (const int signal : kCrashSignals)
    replace_handler(signal, handlers_end_program && signal == SIGABRT);

  // The watcher must not be given a signal that the program waits for in a thread of its own.
  sigset_t all;
  sigset_t mask;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &mask);
  watcher_ = std::make_unique<std::thread>(&Interruption::watch, this);
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
}

Interruption::~Interruption() {
  restore_handlers();
  if (getpid() == owner) {
    check_signals();
    sem_post(&wake_watcher);
    watcher_->join();
  } else {
    static_cast<void>(watcher_.release());  // fork() did not copy the thread
  }
  owner = 0;
}

void Interruption::check_signals() {
  if (sigset_t pending;
      program_mask && !closing_files && sigpending(&pending) == 0 && sigisemptyset(&pending) == 0) {
    SimulatorLock::unlock();
    SimulatorLock::lock();
  }
  if (noted_signal != 0) close_and_end();
}

void Interruption::close_and_end() {
  if (closing_files.exchange(true)) return;
  close_files_(noted_signal);
  files_closed = true;
  // A core dump should show the thread that crashed, so that one ends the program.
  if (is_crash(noted_signal)) std::this_thread::sleep_for(kClosingTimeout);
  pass_on(noted_signal);
}

void Interruption::watch() {
  while (!wait_for_wakeup(kPollInterval)) {
    const std::lock_guard no_fork(polling);
    if (const std::unique_lock idle(simulator, std::try_to_lock); idle) poll_();
  }
  if (noted_signal == 0) return;
  if (take_simulator()) close_and_end();
  if (!closing_files) pass_on(noted_signal);
}

}  // namespace rc1000::platform
