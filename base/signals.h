// All of the project's signal handlers and signal masks.
//
// The `rc1000` program installs a handler that cleans up and then re-raises the signal. A recording
// (a trace or a waveform) intercepts the fatal signals in any program, closes its files, and then
// re-raises the signal with resume_signal().
#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <csignal>
#include <string>

namespace rc1000 {

// On SIGINT, SIGTERM, SIGHUP or SIGABRT, the program restores the terminal, kills and removes what
// is registered below, prints one line and dies. SIGPIPE and SIGXFSZ become write errors.
void install_signal_handlers();

// While this object exists, the handler removes the file.
class RemovedOnInterrupt {
 public:
  struct Entry;

  explicit RemovedOnInterrupt(std::string path);
  ~RemovedOnInterrupt();
  RemovedOnInterrupt(const RemovedOnInterrupt&) = delete;
  RemovedOnInterrupt& operator=(const RemovedOnInterrupt&) = delete;

 private:
  Entry* entry_;
};

// Sets the one child process that the handler kills; 0 for none.
void kill_on_interrupt(pid_t child);

// Turns a terminal's echo off until the destructor or the handler runs.
class NoEchoTerminal {
 public:
  // In raw mode every key is input, including Ctrl-C, and Ctrl-] sends SIGINT.
  enum class Keys { kInLines, kRaw };

  explicit NoEchoTerminal(int terminal, Keys keys = Keys::kInLines);
  ~NoEchoTerminal();
  NoEchoTerminal(const NoEchoTerminal&) = delete;
  NoEchoTerminal& operator=(const NoEchoTerminal&) = delete;
};

// Whether a thread that receives this signal cannot continue.
bool is_crash(int signal);

// Sends every signal that would end the program to `handler`. A signal that a user's program
// handles or ignores is left alone.
void intercept_fatal_signals(void (*handler)(int));
void stop_intercepting_signals();

// Ends the program as the signal would have without interception. Async-signal-safe.
[[noreturn]] void resume_signal(int signal);

// The signals among SIGINT, SIGTERM and SIGHUP that have a handler other than the interceptor.
sigset_t handled_interrupts();

// The destructor restores the handlers of the standard signals, which a library may have replaced.
class SavedSignalHandlers {
 public:
  SavedSignalHandlers();
  ~SavedSignalHandlers();

 private:
  static constexpr int kSignals = 32;
  std::array<struct sigaction, kSignals> saved_{};
};

// Blocks signals in the calling thread while it exists. New threads inherit the mask.
class BlockedSignals {
 public:
  BlockedSignals();  // all of them
  explicit BlockedSignals(const sigset_t& signals);
  ~BlockedSignals();
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;

 private:
  sigset_t previous_{};
};

// Delays SIGINT, SIGTERM and SIGHUP until the destructor, so that other destructors can clean up
// first.
class DeferredInterrupts {
 public:
  DeferredInterrupts();

  // Returns when a child process exits, or after the timeout. Throws Error if an interrupt is
  // pending.
  void wait_for_child(std::chrono::milliseconds timeout) const;

 private:
  sigset_t signals_;
  BlockedSignals blocked_;
};

// While this exists, the signals that would end the program wait for forward_next().
class ForwardedSignals {
 public:
  ForwardedSignals();
  // Returns after one signal, or when a child has exited. A terminal's signal is not forwarded,
  // because the child has received it too.
  void forward_next(pid_t child) const;

 private:
  sigset_t signals_;
  BlockedSignals blocked_;
};

// Restores the signals that this program ignores for its own sake. Async-signal-safe.
void stop_ignoring_signals();

// Call in the child after fork(). Resets the handlers, and unblocks every signal.
void reset_signals_in_child();

// Ends the program silently, as a write to a closed pipe does by default.
void die_of_sigpipe();

}  // namespace rc1000
