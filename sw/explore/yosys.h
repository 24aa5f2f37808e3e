// Maps the Verilog that a design file carries to a family of Xilinx's FPGAs.
#pragma once

#include <rc1000/design.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sw/cli/synth/netlist.h"

namespace rc1000::cli {

struct Family {
  const char* name;  // as typed
  const char* title;
  const char* yosys_name;
  unsigned lut_inputs;
  unsigned block_ram_kibits;
};

// By its name or by Yosys's. The default is the board's, Virtex-E.
const Family& read_family(const std::optional<std::string>& typed);

// The parts of each design, the whole FPGA first. It takes a core for each while there are any.
// Throws Failure if there is no Yosys, or if that refuses the Verilog.
std::vector<std::vector<Part>> synthesise(std::span<const rc1000_design* const> designs,
                                          const Family& family);

}  // namespace rc1000::cli
