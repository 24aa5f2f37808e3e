#include "platform/interruption.h"

#include <semaphore.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <mutex>
#include <optional>
#include <utility>

namespace rc1000::platform {
namespace {

constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP};
// RTL that loops for ever inside one edge must not make the program deaf.
constexpr std::chrono::seconds kPatience{5};

std::array<std::optional<struct sigaction>, kSignals.size()> replaced;
std::atomic<int> noted_signal = 0;
std::atomic<bool> closing_files = false;
sem_t wake_watcher;
pid_t owner = 0;  // 0 unless there is an Interruption
std::timed_mutex simulator;
std::optional<sigset_t> program_mask;  // while its signals are held back

void note(int signal);

void restore_handlers() {
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    struct sigaction present{};
    sigaction(kSignals[i], nullptr, &present);
    const auto& before = replaced[i];
    if (before && present.sa_handler == note) sigaction(kSignals[i], &*before, nullptr);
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

void note(int signal) {
  if (getpid() != owner) pass_on(signal);  // a child of fork() has no files, and no watcher
  noted_signal = signal;
  sem_post(&wake_watcher);
}

}  // namespace

void SimulatorLock::lock() {
  simulator.lock();
  if (owner == 0) return;
  sigset_t handled;
  sigemptyset(&handled);
  for (const int signal : kSignals) {
    struct sigaction present{};
    sigaction(signal, nullptr, &present);
    const auto handler = present.sa_handler;
    if (handler != note && handler != SIG_DFL && handler != SIG_IGN) sigaddset(&handled, signal);
  }
  if (sigisemptyset(&handled) == 0) pthread_sigmask(SIG_BLOCK, &handled, &program_mask.emplace());
}

void SimulatorLock::unlock() {
  const std::optional<sigset_t> mask = std::exchange(program_mask, std::nullopt);
  simulator.unlock();
  if (mask) pthread_sigmask(SIG_SETMASK, &*mask, nullptr);
}

Interruption::Interruption(bool handlers_end_program, std::function<void()> close_files)
    : close_files_(std::move(close_files)) {
  owner = getpid();
  sem_init(&wake_watcher, 0, 0);
  struct sigaction action{};
  action.sa_handler = note;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    struct sigaction before{};
    sigaction(kSignals[i], nullptr, &before);
    const bool fatal =
        before.sa_handler == SIG_DFL || (handlers_end_program && before.sa_handler != SIG_IGN);
    replaced[i] = fatal ? std::optional(before) : std::nullopt;
    if (fatal) sigaction(kSignals[i], &action, nullptr);
  }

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
    heed();
    sem_post(&wake_watcher);
    watcher_->join();
  } else {
    static_cast<void>(watcher_.release());  // fork() did not copy the thread
  }
  owner = 0;
}

void Interruption::heed() {
  if (sigset_t pending;
      program_mask && !closing_files && sigpending(&pending) == 0 && sigisemptyset(&pending) == 0) {
    SimulatorLock::unlock();
    SimulatorLock::lock();
  }
  if (noted_signal == 0 || closing_files.exchange(true)) return;
  close_files_();
  pass_on(noted_signal);
}

void Interruption::watch() {
  while (sem_wait(&wake_watcher) != 0 && errno == EINTR) {
  }
  if (noted_signal == 0) return;
  if (simulator.try_lock_for(kPatience)) heed();
  if (!closing_files) pass_on(noted_signal);
}

}  // namespace rc1000::platform
