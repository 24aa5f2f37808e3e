// Ctrl-C and its kin end the program at once, with one line, and leave no unfinished file.
#pragma once

#include <sys/types.h>

#include <string>

namespace rc1000::cli {

// Also makes a closed pipe and a file size limit ordinary write errors.
void install_signal_handlers();

// While this lives, an interrupt removes the file.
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

// The one child to kill if the program is interrupted; 0 for none.
void kill_on_interrupt(pid_t child);

// Turns a terminal's echo off for as long as it lives, or until a signal ends the program.
class QuietTerminal {
 public:
  // Raw keys are read one by one, Ctrl-C too, and Ctrl-] interrupts in its place.
  enum class Keys { kInLines, kRaw };

  explicit QuietTerminal(int terminal, Keys keys = Keys::kInLines);
  ~QuietTerminal();
  QuietTerminal(const QuietTerminal&) = delete;
  QuietTerminal& operator=(const QuietTerminal&) = delete;
};

}  // namespace rc1000::cli
