// Measures how long a lane takes to stream blocks from its SRAM bank through the datapath and back,
// by briefly running the real datapath and lanes. The run uses private banks and clocks, and takes
// no simulated time.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/fpga/logic/logic.h"

namespace rc1000::fpga {

// All that a lane's time depends on, besides the design and the number of blocks.
struct Conditions {
  Hertz memory_clock = 0;
  Hertz core_clock = 0;
  unsigned fifo_depth = 0;
  unsigned access_cycles = 0;
  std::size_t key_bytes = 0;

  auto operator<=>(const Conditions&) const = default;
};

// Runs `blocks` blocks on every lane at the same time. Returns the number of memory clocks from
// each lane's start to its finish. Throws Error if the datapath fails, or if its output is not
// AES-CTR.
std::array<Edge, RC1000_MAX_LANES> calibrate(const Design& design, const Conditions& conditions,
                                             const rc1000_jitter& jitter, std::uint32_t blocks);

}  // namespace rc1000::fpga
