#include "platform/checker/poll_watch.h"

#include <algorithm>

namespace rc1000::platform {
namespace {

constexpr std::uint64_t kCallsBetweenChecks = 256;

}  // namespace

std::uint64_t PollWatch::note(std::uint64_t call, unsigned weight) {
  if (std::ranges::find(recent_, call) == recent_.end()) {
    recent_[distinct_calls_++ % recent_.size()] = call;
    progressed();
    return 0;
  }
  streak_ += weight;
  if (streak_ < last_check_ + kCallsBetweenChecks) return streak_;
  last_check_ = streak_;
  if (may_change_()) progressed();
  return streak_;
}

}  // namespace rc1000::platform
