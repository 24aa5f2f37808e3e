// Runs Yosys to synthesise a design for a Xilinx FPGA family. The Verilog is embedded in the design
// file (the shared library with the Verilated RTL).
#pragma once

#include <rc1000/design.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sw/explore/netlist.h"

namespace rc1000::explore {

struct Family {
  const char* name;  // as given to --family
  const char* title;
  const char* yosys_name;
  unsigned lut_inputs;
  unsigned block_ram_kibits;
};

// The first is the board's, Virtex-E.
std::span<const Family> families();

// The parts of each design, the whole FPGA first. Designs run in parallel, one for each core.
// Throws Error if there is no Yosys, or if it rejects the Verilog.
std::vector<std::vector<Part>> synthesise(std::span<const rc1000_design* const> designs,
                                          const Family& family);

}  // namespace rc1000::explore
