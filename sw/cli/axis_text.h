// Reads the text of one --vary.
#pragma once

#include <string>

#include "sw/cli/sweep/plan.h"

namespace rc1000::cli {

// KEY=A,B,C, where a number may also be FROM..TO:STEP or FROM..TO:xFACTOR. Throws bad input.
Axis read_axis(const std::string& typed);

// What can be varied beside the settings.
inline constexpr const char* kShortKeys[] = {kBlocksPerKey, "design", "device", "fidelity", "size"};

// "design" and "fidelity" are short for settings. Any other key stands for itself.
std::string setting_behind(const std::string& key);

}  // namespace rc1000::cli
