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
  // Takes the amount that is done. The display ends when the function is destroyed.
  using Progress = std::function<void(std::uint64_t done)>;

  virtual ~Observer() = default;

  // One line, which starts with "warning: " or "error: " if it is either.
  virtual void message(const std::string& text) = 0;
  virtual void diagnostic(const Diagnostic& diagnostic) = 0;
  // The output of another program, such as a compiler or the guest's kernel.
  virtual void log(std::string_view text) = 0;
  virtual Progress start_progress(std::optional<std::uint64_t> total, Unit unit) = 0;
};

}  // namespace rc1000
