// Parses one --vary option into an axis of a sweep: a parameter and its list of values.
#pragma once

#include <string>

#include "sw/explore/sweep_plan.h"

namespace rc1000::cli {

// KEY=A,B,C, where a number may also be FROM..TO:STEP or FROM..TO:xFACTOR. Throws bad input.
explore::Axis parse_axis(const std::string& typed);

}  // namespace rc1000::cli
