// How a command ends badly: one line for the user, and an exit status.
#pragma once

#include <fmt/core.h>
#include <rc1000/host.h>

#include <functional>
#include <stdexcept>
#include <utility>

namespace rc1000::cli {

enum class Exit { kSuccess = 0, kRunFailed = 1, kBadInput = 2 };

inline Exit exit_for(rc1000_status status) {
  const bool users = status == RC1000_E_SETTING || status == RC1000_E_UNSUPPORTED;
  return users ? Exit::kBadInput : Exit::kRunFailed;
}

class Failure : public std::runtime_error {
 public:
  template <typename... Args>
  Failure(Exit exit, fmt::format_string<Args...> format, Args&&... args)
      : runtime_error(fmt::format(format, std::forward<Args>(args)...)), exit_(exit) {}

  Exit exit() const { return exit_; }

 private:
  Exit exit_;
};

// The reader of a pipe has gone. The program then ends as others do: silently, by SIGPIPE.
struct ClosedPipe : Failure {
  ClosedPipe() : Failure(Exit::kRunFailed, "the reader of the output has closed its pipe") {}
};

Exit exit_for(const std::exception& error);

// Runs the command. Whatever it throws becomes one line on standard error and an exit status.
int exit_status_of(const std::function<Exit()>& command);

}  // namespace rc1000::cli
