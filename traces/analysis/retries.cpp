#include "traces/analysis/retries.h"

#include <algorithm>

namespace rc1000::traces {

std::uint64_t Retries::add(const Extent& extent) {
  if (extent.to <= extent.from) return 0;
  attempt_.push_back(extent);
  const auto is_repeated = [&extent](const Extent& earlier) {
    return earlier.is_download == extent.is_download && earlier.bus_offset == extent.bus_offset &&
           earlier.from < extent.to && extent.from < earlier.to;
  };
  // The driver has accepted whatever lies before the point at which it resumes.
  failed_.erase(failed_.begin(), std::ranges::find_if(failed_, is_repeated));
  std::uint64_t repeated = 0;
  while (!failed_.empty() && is_repeated(failed_.front())) {
    Extent& earlier = failed_.front();
    const std::uint64_t end = std::min(earlier.to, extent.to);
    repeated += end - std::max(earlier.from, extent.from);
    earlier.from = end;
    if (earlier.from == earlier.to) failed_.pop_front();
  }
  return std::min(repeated, extent.to - extent.from);
}

void Retries::fail() {
  failed_.insert(failed_.begin(), attempt_.begin(), attempt_.end());
  attempt_.clear();
}

void Retries::commit(std::uint64_t from, std::uint64_t to) {
  while (!attempt_.empty() && attempt_.front().from < to && from < attempt_.front().to) {
    attempt_.pop_front();
  }
}

}  // namespace rc1000::traces
