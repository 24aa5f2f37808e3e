#include "models/fpga/design_file/fixed_point.h"

#include <algorithm>
#include <cstring>

namespace rc1000::design_file {
namespace {

constexpr std::uint64_t kMinInterval = 6;
constexpr std::uint64_t kBytesPerCycle = 512;
constexpr std::uint64_t kMaxGrowth = 256;

}  // namespace

FixedPoint::FixedPoint(const ModelMemory& memory)
    : memory_(memory),
      first_interval_(std::max(kMinInterval, memory.bytes.size() / kBytesPerCycle)) {}

void FixedPoint::compare(const RtlContext& context) {
  // The memory clock may have either level at an edge of the core clock.
  const CData level = std::exchange(*memory_.memory_clock[0], 0);
  const CData detector = std::exchange(*memory_.memory_clock[1], 0);
  const std::uint64_t side_effects = context.prints + context.environment.seed;
  cycles_left_ = 1;
  if (!std::exchange(has_copy_, true)) {
    copy_.assign(memory_.bytes.begin(), memory_.bytes.end());
    side_effects_ = side_effects;
    memory_edges_ = 0;
  } else if (side_effects == side_effects_ &&
             std::memcmp(copy_.data(), memory_.bytes.data(), copy_.size()) == 0) {
    is_reached_ = memory_edges_ >= 2;  // the first may have been at the same instant as the copy
  } else {
    has_copy_ = false;
    cycles_left_ = interval_ = std::min(2 * interval_, kMaxGrowth * first_interval_);
  }
  *memory_.memory_clock[0] = level;
  *memory_.memory_clock[1] = detector;
}

}  // namespace rc1000::design_file
