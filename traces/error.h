// What stops a trace or a waveform from being written or read. The text names the file.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace rc1000::traces {

class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace rc1000::traces
