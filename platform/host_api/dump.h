// Kept apart from debugger.cpp, which is compiled without optimisation and includes no SystemC.
#pragma once

namespace rc1000::platform {

// Implements rc1000_dump().
void print_dump();

}  // namespace rc1000::platform
