// Parses the command line of `rc1000`.
#pragma once

#include "sw/cli/exit_status.h"

namespace rc1000::cli {

// Parses the arguments and runs the command that they name.
Exit run_command_line(int argc, const char* const* argv);

}  // namespace rc1000::cli
