// The state of the machine, for a debugger.
#pragma once

#include <string>
#include <vector>

#include "platform/checker/checker.h"

namespace rc1000::platform {

// Adds the registers and the other state of one device.
void add_dump_of(std::vector<std::string>& lines, Device& device);

// Returns the lines of text that rc1000_dump() prints.
std::vector<std::string> dump_of(const Checker& checker);

}  // namespace rc1000::platform
