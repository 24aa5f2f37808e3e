// The calls by which a program reads and sets the text of an error.
#include <array>
#include <cstdarg>
#include <cstdio>

#include "platform/checker/unfetched_errors.h"
#include "platform/host_api/call.h"

const char* rc1000_error() {
  const char* text = rc1000::platform::last_error();
  rc1000::platform::mark_error_fetched(text);
  return text;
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
    machine.checker.hangs.report(rc1000::Rule::kTimeout, text.data(), {}, call.cause);
    throw Error(RC1000_E_TIMEOUT, "{}", text.data());
  });
}
