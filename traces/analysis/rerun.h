// The shell command that repeats the run in a trace.
#pragma once

#include <string>
#include <vector>

#include "base/shell_command.h"
#include "traces/store/trace.h"

namespace rc1000::traces {

std::string rerun_command(const Trace& trace, const RecordingArguments& additions = {});

// Like rerun_command(), with the options that record the same kind of trace in `file`.
std::string command_that_records(const Trace& trace, const std::string& file);

// Returns the command-line arguments of `rc1000`. Empty for a user's own program.
std::vector<std::string> arguments_of(const Trace& trace);

}  // namespace rc1000::traces
