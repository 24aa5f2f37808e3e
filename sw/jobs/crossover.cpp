#include "sw/jobs/crossover.h"

#include <algorithm>
#include <numeric>

namespace rc1000::jobs {
namespace {

constexpr std::uint64_t kSizeFactor = 4;
constexpr std::uint64_t kPrecision = 32;
// Below this size, fixed costs hide which device has the higher rate.
constexpr std::uint64_t kSteadyBytes = 64 << 10;
constexpr std::uint64_t kLargestExtraJob = 64 << 20;

rc1000_time lead_in(const Race& race) {
  return std::max(race.fpga, race.gpu) - std::min(race.fpga, race.gpu);
}

}  // namespace

Crossover find_crossover(const Race& known, std::uint64_t unit, std::uint64_t whole_unit,
                         std::uint64_t limit,
                         const std::function<std::optional<Race>(std::uint64_t)>& run) {
  std::optional<Race> first = unit < known.bytes ? run(unit) : known;
  if (!first) {
    unit = std::lcm(unit, whole_unit);
    if (unit < known.bytes) first = run(unit);
  }
  Race low = first.value_or(known);
  Crossover found{low, known.bytes};
  std::optional<Race> high;
  while (!high) {
    const std::uint64_t bytes = std::max(unit, low.bytes * kSizeFactor / unit * unit);
    const bool is_known = low.bytes < known.bytes && 2 * bytes > known.bytes;
    if (!is_known && bytes > std::min(limit, std::max(known.bytes, kLargestExtraJob))) return found;
    std::optional<Race> next = is_known ? known : run(bytes);
    if (!next && low.bytes >= known.bytes) return found;
    if (!next) next = known;
    found.largest_bytes = std::max(found.largest_bytes, next->bytes);
    if (next->gpu_wins() != low.gpu_wins()) {
      high = next;
    } else if (next->bytes >= std::max(known.bytes, kSteadyBytes) &&
               lead_in(*next) >= lead_in(low)) {
      return found;
    } else {
      low = *next;
    }
  }
  while (high->bytes - low.bytes > high->bytes / kPrecision) {
    const std::uint64_t bytes = std::midpoint(low.bytes, high->bytes) / unit * unit;
    const std::optional<Race> middle = bytes > low.bytes ? run(bytes) : std::nullopt;
    if (!middle) break;
    (middle->gpu_wins() == low.gpu_wins() ? low : *high) = *middle;
  }
  found.bytes = high->bytes;
  return found;
}

}  // namespace rc1000::jobs
