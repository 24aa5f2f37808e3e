// Keeps a command from writing over a file that it also reads or writes as something else.
#pragma once

#include "sw/cli/options.h"

namespace rc1000::cli {

// Throws Failure. Only --out may be --in, and --fetch one of --file.
void refuse_shared_files(const Options& options, const platform::Settings& settings);

}  // namespace rc1000::cli
