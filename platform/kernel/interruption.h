// Lets a recording (a trace or a waveform) close its files before a signal ends the program, and
// flush them while the user's code is running.
//
// A signal handler can do very little, so it only stores the signal. The next thread to
// lock the simulator closes the files and resumes the signal: the simulation at its next
// check_signals(), or else a watcher thread. A thread that has crashed waits in the handler
// meanwhile.
#pragma once

#include <functional>
#include <memory>
#include <thread>

namespace rc1000::platform {

// Held while the simulator's code runs, and not while the user's does. During a recording it also
// blocks the signals that the program handles itself, because a handler may well call exit().
struct SimulatorLock {
  static void lock();
  static void unlock();
  // Whether this thread holds the lock, or is taking or releasing it.
  static bool is_used_by_this_thread();
};

// Only one instance may exist at a time. Its members and its callbacks are called with
// SimulatorLock held.
class Interruption {
 public:
  // Passed to `close_files` in place of a signal by close_during_exit().
  static constexpr int kExit = 0;

  // `poll` is called several times a second while the simulator is not running.
  Interruption(std::function<void(int signal)> close_files, std::function<void()> poll);
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  // Does not return if a signal is pending. Lets the program's own handlers run.
  void check_signals();
  // Closes the files, if there are any, when this thread has called exit() while it held the lock.
  static void close_during_exit();

 private:
  void watch();
  void close_and_exit();

  std::function<void(int signal)> close_files_;
  std::function<void()> poll_;
  std::unique_ptr<std::thread> watcher_;
};

}  // namespace rc1000::platform
