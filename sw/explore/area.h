// Estimates a design's area, and whether it fits the board's FPGA.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sw/explore/netlist.h"
#include "sw/explore/yosys.h"

namespace rc1000::explore {

// The XCV2000E has 19,200 slices, each of two LUTs and two flip-flops.
struct Capacity {
  const char* name;
  std::uint64_t Part::* used;
  std::uint64_t available;
};
inline constexpr Capacity kXcv2000e[] = {{"LUTs", &Part::luts, 38400},
                                         {"flip-flops", &Part::flip_flops, 38400},
                                         {"block RAMs", &Part::block_rams, 160}};

struct AreaEstimate {
  std::string design;
  const Family& family;
  std::vector<Part> parts;   // the whole FPGA first
  Part own;                  // for a datapath, excludes the shell (the logic around it)
  std::optional<bool> fits;  // known only for the board's family
};

// Throws Error, as synthesise() does.
AreaEstimate estimate_area(const rc1000_design& design, const Family& family);

}  // namespace rc1000::explore
