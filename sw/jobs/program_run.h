// Runs a user's program with the simulator's settings in its environment, for `rc1000 exec`.
#pragma once

#include <string>
#include <vector>

#include "platform/recording/recording_request.h"
#include "platform/settings/settings.h"

namespace rc1000::jobs {

struct ProgramOutcome {
  int status = 0;           // as a shell reports it: 128 plus the signal, if one ended the program
  bool has_errors = false;  // any of its processes has reported one
};

// Changes this process's environment. Throws Error if the program cannot be started.
ProgramOutcome run_program(std::vector<std::string> command, const platform::Settings& settings,
                           const platform::RecordingRequest& recording);

}  // namespace rc1000::jobs
