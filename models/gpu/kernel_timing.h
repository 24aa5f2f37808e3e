// The duration of the AES kernel with gpu.timing = calibrated. It comes from the parameters below,
// not from executing the kernel's code.
//
// Work-groups are distributed over the compute units, and the busiest unit determines the time.
// A unit reaches its full rate only with enough work-items to hide its latencies; with fewer it
// takes as long as it would with that many. So small launches under-use the device.
#pragma once

#include <algorithm>
#include <cstdint>

#include "models/tlm/clock.h"

namespace rc1000::gpu {

struct KernelTiming {
  std::uint64_t compute_units = 0;
  std::uint64_t lanes_per_unit = 0;
  Hertz clock = 0;
  std::uint64_t cycles_per_block = 0;  // on one SIMD lane, for ten AES rounds
  std::uint64_t work_group = 0;        // work-items
  std::uint64_t items_to_fill = 0;     // work-items that a unit needs for its full rate

  Picoseconds duration(std::uint64_t blocks, unsigned rounds) const {
    constexpr std::uint64_t kProfiledRounds = 10;
    const std::uint64_t groups = divide_up(blocks, work_group);
    const std::uint64_t busiest = divide_up(groups, compute_units) * work_group;
    const std::uint64_t cycles =
        scale_up(std::max(busiest, items_to_fill), cycles_per_block * rounds,
                 lanes_per_unit * kProfiledRounds);
    return Clock(clock).time_of(cycles);
  }
};

}  // namespace rc1000::gpu
