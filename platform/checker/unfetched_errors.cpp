#include "platform/checker/unfetched_errors.h"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

namespace rc1000::platform {
namespace {

struct UnfetchedErrors {
  static constexpr std::size_t kMaxTexts = 100;

  // Never destroyed, because a program may make calls from an atexit() handler.
  static UnfetchedErrors& instance() {
    static auto* const errors = new UnfetchedErrors;
    return *errors;
  }

  std::mutex mutex;
  std::vector<std::string> texts;
};

}  // namespace

void add_unfetched_error(std::string_view text) {
  auto& [mutex, texts] = UnfetchedErrors::instance();
  const std::lock_guard lock(mutex);
  text = text.substr(0, kMaxErrorLength);
  if (texts.size() < UnfetchedErrors::kMaxTexts && std::ranges::count(texts, text) == 0) {
    texts.emplace_back(text);
  }
}

void mark_error_fetched(std::string_view text) {
  auto& [mutex, texts] = UnfetchedErrors::instance();
  const std::lock_guard lock(mutex);
  std::erase(texts, text.substr(0, kMaxErrorLength));
}

std::optional<std::string> take_unfetched_error() {
  auto& [mutex, texts] = UnfetchedErrors::instance();
  const std::lock_guard lock(mutex);
  const std::vector<std::string> taken = std::exchange(texts, {});
  return taken.empty() ? std::nullopt : std::optional(taken.front());
}

}  // namespace rc1000::platform
