// The text of each thread's latest error, and the calls by which a driver sets it.
#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <mutex>

#include "platform/host_api/waits.h"

namespace rc1000::platform {
namespace {

// Not a std::string, which exit() would destroy before a program's atexit() handler makes its
// calls.
constexpr std::size_t kLongestError = 8191;
thread_local std::array<char, kLongestError + 1> error_outside_the_kernel;

// It has a lock of its own, because any thread may call rc1000_error() at any time.
struct UnfetchedViolations {
  static constexpr std::size_t kMostTexts = 100;

  // Never destroyed, for the same reason as above.
  static UnfetchedViolations& instance() {
    static auto* const violations = new UnfetchedViolations;
    return *violations;
  }

  std::mutex mutex;
  std::vector<std::string> texts;
};

}  // namespace

void note_violation(std::string_view text) {
  auto& [mutex, texts] = UnfetchedViolations::instance();
  const std::lock_guard lock(mutex);
  text = text.substr(0, kLongestError);
  if (texts.size() < UnfetchedViolations::kMostTexts && std::ranges::count(texts, text) == 0)
    texts.emplace_back(text);
}

std::optional<std::string> take_unfetched_violation() {
  auto& [mutex, texts] = UnfetchedViolations::instance();
  const std::lock_guard lock(mutex);
  const std::vector<std::string> taken = std::exchange(texts, {});
  return taken.empty() ? std::nullopt : std::optional(taken.front());
}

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
  const char* text = Scheduler::inside() ? caller_in(*current_machine()).error.c_str()
                                         : error_outside_the_kernel.data();
  auto& [mutex, texts] = UnfetchedViolations::instance();
  const std::lock_guard lock(mutex);
  std::erase(texts, std::string_view(text).substr(0, kLongestError));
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
    flag_hang(machine, rc1000::Rule::kTimeout, text.data(), {}, call.cause);
    throw Error(RC1000_E_TIMEOUT, "{}", text.data());
  });
}
