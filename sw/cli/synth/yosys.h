// Maps the Verilog that a design file carries to a family of Xilinx's FPGAs.
#pragma once

#include <rc1000/design.h>

#include <optional>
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

// The whole FPGA comes first. Throws Failure if there is no Yosys, or if that refuses the Verilog.
std::vector<Part> synthesise(const rc1000_design& design, const Family& family);

}  // namespace rc1000::cli
