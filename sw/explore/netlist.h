// The area and the depth of a netlist that Yosys has mapped to Xilinx's primitives.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rc1000::explore {

// A module that synthesis has not flattened. Its counts include its submodules.
struct Part {
  std::string module;
  unsigned level = 0;        // 0 for the whole FPGA, 1 for a part of that, and so on
  std::uint64_t copies = 1;  // instances in the parent; the counts below are for one
  std::uint64_t luts = 0;    // includes LUTs used as RAM or shift registers
  std::uint64_t flip_flops = 0;
  std::uint64_t block_rams = 0;  // in units of the family's smallest block RAM
  std::uint64_t lut_depth = 0;   // LUTs on the longest path between registers or ports
};

// Parses Yosys's JSON netlist, and returns the parts inside the module rc1000_fpga, in depth-first
// order. Throws Error.
std::vector<Part> parts_of_netlist(const std::string& json, unsigned lut_inputs);

}  // namespace rc1000::explore
