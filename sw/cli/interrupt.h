// Ctrl-C and its kin end the program at once, with one line, and leave no unfinished file.
#pragma once

#include <sys/types.h>

#include <string>

namespace rc1000::cli {

// Also makes a closed pipe and a file size limit ordinary write errors.
void install_signal_handlers();

// The one file to remove if the program is interrupted; empty for none.
void remove_on_interrupt(const std::string& path);

// Likewise the one child to kill; 0 for none.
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
