// The headers that are the same for every design. `rc1000 design build` compiles them once.
#pragma once

// clang-format off
#include "models/fpga/design_file/verilator_hooks.h"
// clang-format on

#include <svdpi.h>
#include <verilated.h>
#include <verilated_cov.h>
#include <verilated_dpi.h>
#include <verilated_vcd_c.h>

#include "models/fpga/design_file/board_instance.h"
#include "models/fpga/design_file/bus_pins.h"
#include "models/fpga/design_file/datapath_instance.h"
#include "models/fpga/design_file/source_facts.h"
