// The project's one exception type. At the C API it becomes a status and the text of
// rc1000_error(). In the `rc1000` program it becomes a message and an exit status.
#pragma once

#include <fmt/core.h>
#include <rc1000/host.h>

#include <stdexcept>
#include <utility>

namespace rc1000 {

class Error : public std::runtime_error {
 public:
  template <typename... Args>
  Error(rc1000_status status, fmt::format_string<Args...> format, Args&&... args)
      : runtime_error(fmt::format(format, std::forward<Args>(args)...)), status_(status) {}

  rc1000_status status() const { return status_; }

 private:
  rc1000_status status_;
};

// The error for a setting, an option or a named file that cannot be used.
template <typename... Args>
Error bad_input(fmt::format_string<Args...> format, Args&&... args) {
  return Error(RC1000_E_SETTING, format, std::forward<Args>(args)...);
}

// The error for a failure of the host computer or of an external program, such as a full disk.
template <typename... Args>
Error run_failed(fmt::format_string<Args...> format, Args&&... args) {
  return Error(RC1000_E_INTERNAL, format, std::forward<Args>(args)...);
}

// The error for EPIPE. No other error in the `rc1000` program has this status.
inline Error closed_pipe() {
  return {RC1000_E_CANCELLED, "the reader of the output has closed its pipe"};
}

inline bool is_closed_pipe(const std::exception& error) {
  const auto* own = dynamic_cast<const Error*>(&error);
  return own != nullptr && own->status() == RC1000_E_CANCELLED;
}

// True if the user's request is invalid or unsupported. False if a valid run has failed.
inline bool is_bad_input(const std::exception& error) {
  const auto* own = dynamic_cast<const Error*>(&error);
  return own != nullptr &&
         (own->status() == RC1000_E_SETTING || own->status() == RC1000_E_UNSUPPORTED);
}

}  // namespace rc1000
