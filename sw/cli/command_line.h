// The grammar of `rc1000`, and its help.
#pragma once

#include "sw/cli/failure.h"

namespace rc1000::cli {

// Parses the arguments and runs the command that they name.
Exit run_command_line(int argc, const char* const* argv);

}  // namespace rc1000::cli
