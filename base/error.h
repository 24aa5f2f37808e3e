// The platform's one exception. At the C API it becomes its status and rc1000_error().
#pragma once

#include <fmt/core.h>
#include <rc1000/host.h>

#include <stdexcept>
#include <utility>

namespace rc1000::platform {

class Error : public std::runtime_error {
 public:
  template <typename... Args>
  Error(rc1000_status status, fmt::format_string<Args...> format, Args&&... args)
      : runtime_error(fmt::format(format, std::forward<Args>(args)...)), status_(status) {}

  rc1000_status status() const { return status_; }

 private:
  rc1000_status status_;
};

}  // namespace rc1000::platform
