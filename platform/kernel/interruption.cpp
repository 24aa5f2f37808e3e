#include "platform/kernel/interruption.h"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <mutex>
#include <utility>

#include "base/signals.h"

namespace rc1000::platform {
namespace {

using namespace std::chrono_literals;

constexpr auto kPollInterval = 100ms;
// After this, a simulation that has not reached check_signals() is assumed to be stuck, as in an
// endless loop.
constexpr auto kStuckTimeout = 2s;
// Closing can deadlock, if the stopped thread holds one of malloc's locks.
constexpr auto kClosingTimeout = 10s;

std::atomic<int> pending_signal = 0;
std::atomic<bool> holder_is_exiting = false;
std::atomic<bool> closing_files = false;
std::atomic<bool> files_closed = false;
sem_t wake_watcher;
std::atomic<pid_t> owner = 0;  // 0 unless there is an Interruption

std::timed_mutex simulator;
std::atomic<pthread_t> holder{};  // the thread that has locked it
// Unlike `holder`, this is also set while the lock is taken or released. A signal handler that
// runs at that time must not lock it again.
thread_local volatile std::sig_atomic_t uses_simulator = 0;
std::atomic<bool> holder_must_stop = false;
std::atomic<bool> holder_has_stopped = false;
// Not a static object, because its destructor must not run in exit().
BlockedSignals* blocked_interrupts = nullptr;
std::mutex polling;  // fork() waits for this

// Safe in a signal handler.
bool wait_until_set(const std::atomic<bool>& flag, std::chrono::milliseconds timeout) {
  for (; !flag && timeout > 0ms; timeout -= 1ms) std::this_thread::sleep_for(1ms);
  return flag;
}

void on_signal(int signal) {
  if (getpid() != owner) resume_signal(signal);  // a child of fork() has no files, and no watcher
  const bool is_holder = holder == pthread_self();
  const bool stops = is_crash(signal) || (is_holder && holder_must_stop);
  if (stops && is_holder) holder_has_stopped = true;
  pending_signal = signal;
  sem_post(&wake_watcher);
  if (!stops) return;
  wait_until_set(files_closed, kClosingTimeout);
  resume_signal(signal);
}

// Returns whether the semaphore was posted.
bool wait_for_wakeup(std::chrono::nanoseconds timeout) {
  const std::int64_t nanoseconds =
      (std::chrono::steady_clock::now().time_since_epoch() + timeout).count();
  const timespec deadline{nanoseconds / std::nano::den, nanoseconds % std::nano::den};
  return sem_clockwait(&wake_watcher, CLOCK_MONOTONIC, &deadline) == 0;
}

// Takes the simulator's lock, or else stops the thread that holds it. Returns whether it succeeded.
bool acquire_simulator() {
  if (holder_has_stopped || simulator.try_lock_for(kStuckTimeout)) return true;
  if (closing_files) return false;
  holder_must_stop = true;
  if (const pthread_t stuck = holder; stuck != pthread_t{}) pthread_kill(stuck, pending_signal);
  return wait_until_set(holder_has_stopped, 1s);
}

}  // namespace

void SimulatorLock::lock() {
  // The signals are blocked first. A handler that called exit() later could not close the files.
  std::unique_ptr<BlockedSignals> blocked;
  if (owner != 0) {
    const sigset_t handled = handled_interrupts();
    if (sigisemptyset(&handled) == 0) blocked = std::make_unique<BlockedSignals>(handled);
  }
  uses_simulator = 1;
  simulator.lock();
  holder.store(pthread_self(), std::memory_order_relaxed);
  blocked_interrupts = blocked.release();
}

void SimulatorLock::unlock() {
  // The signals are unblocked last, when this is destroyed.
  const std::unique_ptr<BlockedSignals> blocked(std::exchange(blocked_interrupts, nullptr));
  holder.store({}, std::memory_order_relaxed);
  simulator.unlock();
  uses_simulator = 0;
}

bool SimulatorLock::is_used_by_this_thread() {
  return uses_simulator != 0;
}

Interruption::Interruption(std::function<void(int)> close_files, std::function<void()> poll)
    : close_files_(std::move(close_files)), poll_(std::move(poll)) {
  [[maybe_unused]] static const int kRegistered =
      pthread_atfork([] { polling.lock(); }, [] { polling.unlock(); }, [] { polling.unlock(); });
  owner = getpid();
  sem_init(&wake_watcher, 0, 0);
  intercept_fatal_signals(on_signal);

  // The watcher must not receive a signal that the program waits for in one of its own threads.
  const BlockedSignals blocked;
  watcher_ = std::make_unique<std::thread>(&Interruption::watch, this);
}

Interruption::~Interruption() {
  stop_intercepting_signals();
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
  if (sigset_t pending; blocked_interrupts != nullptr && !closing_files &&
                        sigpending(&pending) == 0 && sigisemptyset(&pending) == 0) {
    SimulatorLock::unlock();
    SimulatorLock::lock();
  }
  if (pending_signal != 0) close_and_exit();
}

// As after a crash, another thread closes the files, so that a deadlock cannot prevent the exit.
void Interruption::close_during_exit() {
  if (getpid() != owner || holder != pthread_self() || closing_files) return;
  holder_is_exiting = true;
  sem_post(&wake_watcher);
  wait_until_set(files_closed, kClosingTimeout);
}

void Interruption::close_and_exit() {
  if (closing_files.exchange(true)) return;
  close_files_(pending_signal);
  files_closed = true;
  // A core dump should show the thread that crashed, so wait for that thread to end the program.
  if (is_crash(pending_signal)) std::this_thread::sleep_for(kClosingTimeout);
  resume_signal(pending_signal);
}

void Interruption::watch() {
  while (!wait_for_wakeup(kPollInterval)) {
    const std::lock_guard no_fork(polling);
    if (const std::unique_lock idle(simulator, std::try_to_lock); idle) poll_();
  }
  if (holder_is_exiting) {
    closing_files = true;
    close_files_(kExit);
    files_closed = true;
    return;
  }
  if (pending_signal == 0) return;
  if (acquire_simulator()) close_and_exit();
  if (!closing_files) resume_signal(pending_signal);
}

}  // namespace rc1000::platform
