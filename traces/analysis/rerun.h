// The shell command that runs a trace's run again.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "traces/store/trace.h"

namespace rc1000::traces {

// Each addition is "trace" or "wave" with a file, or a setting of theirs with its value.
using Additions = std::vector<std::pair<std::string, std::string>>;
std::string rerun_command(const Trace& trace, const Additions& additions = {});

// The same, with the options that record such a trace again, in `file`.
std::string command_that_records(const Trace& trace, const std::string& file);

// The words that followed `rc1000`; none for a user's own program.
std::vector<std::string> arguments_of(const Trace& trace);

}  // namespace rc1000::traces
