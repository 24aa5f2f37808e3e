// The text of each thread's latest error, and the calls by which a driver sets it.
#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "platform/host_api/waits.h"

namespace rc1000::platform {
namespace {

// Not a std::string, which exit() would destroy before a program's atexit() handler makes its
// calls.
thread_local std::array<char, 8192> error_outside_the_kernel;

}  // namespace

rc1000_status failed(rc1000_status status, const char* text) {
  if (Scheduler::inside()) {
    caller_in(*current_machine()).error = text;
  } else {
    const std::size_t length = strnlen(text, error_outside_the_kernel.size() - 1);
    std::memmove(error_outside_the_kernel.data(), text, length);
    error_outside_the_kernel[length] = '\0';
  }
  return status;
}

}  // namespace rc1000::platform

const char* rc1000_error() {
  using namespace rc1000::platform;
  return Scheduler::inside() ? caller_in(*current_machine()).error.c_str()
                             : error_outside_the_kernel.data();
}

namespace {

using Text = std::array<char, 1024>;

[[gnu::format(printf, 1, 0)]] Text formatted(const char* format, va_list arguments) {
  Text text{};
  if (format != nullptr) std::vsnprintf(text.data(), text.size(), format, arguments);
  return text;
}

}  // namespace

rc1000_status rc1000_fail(rc1000_status status, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const Text text = formatted(format, arguments);
  va_end(arguments);
  return rc1000::platform::failed(status, text.data());
}

rc1000_status rc1000_timed_out_at(RC1000_SITE, rc1000_node* node, const char* format, ...) {
  using namespace rc1000::platform;
  va_list arguments;
  va_start(arguments, format);
  const Text text = formatted(format, arguments);
  va_end(arguments);
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    machine.handles.get(node);
    flag_hang(machine, rc1000::Rule::kTimeout, text.data(), {}, call.cause);
    throw Error(RC1000_E_TIMEOUT, "{}", text.data());
  });
}
