// Receives what a library reports while it runs. Libraries print nothing themselves.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostics.h"

namespace rc1000 {

class Observer {
 public:
  enum class Unit { kBytes, kTasks };
  // Called with the amount of work done so far. Destroying the function ends the progress display.
  using Progress = std::function<void(std::uint64_t done)>;

  virtual ~Observer() = default;

  // Receives one line. A warning starts with "warning: ", and an error with "error: ".
  virtual void message(const std::string& text) = 0;
  virtual void diagnostic(const Diagnostic& diagnostic) = 0;
  // The output of another program, such as a compiler or the guest's kernel.
  virtual void log(std::string_view text) = 0;
  virtual Progress start_progress(std::optional<std::uint64_t> total, Unit unit) = 0;
};

}  // namespace rc1000
