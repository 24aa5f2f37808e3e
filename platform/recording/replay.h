// The command that runs a faulted run again, to the picosecond.
#pragma once

#include <string>
#include <vector>

#include "platform/settings/settings.h"

namespace rc1000::platform {

// Whether any fault has a chance.
bool injects_faults(const Settings& settings);

// For `rc1000` with these arguments.
std::string replay_of_command(const Settings& settings, const std::vector<std::string>& arguments);

// For the program that this process runs.
std::string replay_of_program(const Settings& settings);

}  // namespace rc1000::platform
