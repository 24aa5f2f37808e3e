// The state of the machine, for a debugger.
#pragma once

#include <string>
#include <vector>

#include "platform/checker/checker.h"

namespace rc1000::platform {

// The lines of rc1000_dump().
std::vector<std::string> dump_of(const Checker& checker);

}  // namespace rc1000::platform
