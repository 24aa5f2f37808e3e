// The shell command that repeats the run in a trace.
#pragma once

#include <string>
#include <vector>

#include "base/shell_command.h"
#include "traces/store/trace.h"

namespace rc1000::traces {

std::string rerun_command(const Trace& trace, const RecordingArguments& additions = {});

// The same, with the options that record such a trace again, in `file`.
std::string command_that_records(const Trace& trace, const std::string& file);

// The words that followed `rc1000`; none for a user's own program.
std::vector<std::string> arguments_of(const Trace& trace);

}  // namespace rc1000::traces
