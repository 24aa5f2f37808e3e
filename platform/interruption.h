// Lets a recording close its files before Ctrl-C, SIGTERM or SIGHUP ends the program.
//
// A signal handler can do next to nothing, so it only takes note. Whoever next holds the simulator
// closes the files and passes the signal on: the simulation itself at its next heed(), or a thread
// of this class's own while the program is in its own code.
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

// There is one at a time. Its members are called with the lock held.
class Interruption {
 public:
  // A signal that the program handles is left to it, unless `handlers_end_program`.
  Interruption(bool handlers_end_program, std::function<void()> close_files);
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  // Does not return if a signal has come. Lets the program's own handlers run.
  void heed();

 private:
  void watch();

  std::function<void()> close_files_;
  std::unique_ptr<std::thread> watcher_;
};

}  // namespace rc1000::platform
