// Part of each design file (a shared library with the Verilated RTL). Reads Verilator's counters of
// cover statements, lines and toggles.
#pragma once

#include "models/fpga/design_file/rtl_context.h"

namespace rc1000::design_file {

// Passes each coverage point in the user's files to the environment's `cover` function.
void report_coverage(RtlContext& context);

}  // namespace rc1000::design_file
