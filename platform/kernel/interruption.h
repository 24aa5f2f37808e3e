// Lets a recording close its files before a signal ends the program, and flush them while the
// program is in its own code.
//
// A signal handler can do very little, so it only notes the signal. Whoever next holds the
// simulator closes the files and passes the signal on: the simulation at its next check_signals(),
// or else a watcher thread. A thread that has crashed waits in the handler meanwhile.
#pragma once

#include <csignal>
#include <functional>
#include <memory>
#include <thread>

namespace rc1000::platform {

// Held while the simulator's code runs, and not while the user's does. During a recording it also
// holds back the signals that the program handles itself, because a handler may well call exit().
struct SimulatorLock {
  static void lock();
  static void unlock();
};

// Whether the thread that gets this signal cannot go on.
bool is_crash(int signal);

// There is one at a time. Its members are called with the lock held, and so are its callbacks.
class Interruption {
 public:
  // A signal that the program handles is left to it, unless `handlers_end_program`.
  // `poll` is called several times a second while the simulator is not running.
  Interruption(bool handlers_end_program, std::function<void(int signal)> close_files,
               std::function<void()> poll);
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  // Does not return if a signal has come. Lets the program's own handlers run.
  void check_signals();

 private:
  void watch();
  void close_and_end();

  std::function<void(int signal)> close_files_;
  std::function<void()> poll_;
  std::unique_ptr<std::thread> watcher_;
};

}  // namespace rc1000::platform
