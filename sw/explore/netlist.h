// The area and the depth of a netlist that Yosys has mapped to Xilinx's primitives.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rc1000::explore {

// A module that synthesis has kept whole, with all that is inside it.
struct Part {
  std::string module;
  unsigned level = 0;        // 0 for the whole FPGA, 1 for a part of that, and so on
  std::uint64_t copies = 1;  // in the part above. The counts below are of one copy
  std::uint64_t luts = 0;    // those that serve as RAM or as shift registers too
  std::uint64_t flip_flops = 0;
  std::uint64_t block_rams = 0;  // in the family's smallest kind
  std::uint64_t lut_depth = 0;   // the most LUTs in a row, between registers or ports
};

// From Yosys's JSON, for what the module rc1000_fpga holds. Each part is followed by its own.
// Throws Error.
std::vector<Part> parts_of_netlist(const std::string& json, unsigned lut_inputs);

}  // namespace rc1000::explore
