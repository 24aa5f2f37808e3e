// Ctrl-C and its kin end the program at once, with one line, and leave no unfinished file.
#pragma once

#include <string>

namespace rc1000::cli {

// Also makes a closed pipe and a file size limit ordinary write errors.
void install_signal_handlers();

// The one file to remove if the program is interrupted; empty for none.
void remove_on_interrupt(const std::string& path);

// Turns a terminal's echo off for as long as it lives, or until a signal ends the program.
class EchoOff {
 public:
  explicit EchoOff(int terminal);
  ~EchoOff();
  EchoOff(const EchoOff&) = delete;
  EchoOff& operator=(const EchoOff&) = delete;
};

}  // namespace rc1000::cli
