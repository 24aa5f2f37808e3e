// Runs a user's program with the simulator's settings in its environment, for `rc1000 exec`,
// `stress` and `replay`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "platform/recording/recording_request.h"
#include "platform/settings/settings.h"

namespace rc1000::jobs {

struct ProgramOutcome {
  int status = 0;           // as a shell reports it: 128 plus the signal, if one ended the program
  bool has_errors = false;  // any of its processes has reported one
};

// Throws Error unless the program exists, and so does a design that the settings name.
void check_program(const std::string& program, const platform::Settings& settings);
// The settings that were chosen, as KEY=VALUE with absolute paths.
std::vector<std::string> assignments_of(const platform::Settings& settings);
// Lets this process's children find the simulated GPU and the Python package.
void export_libraries();

// `start` is taken before a program runs. Afterwards, this removes each file from `recording` that
// the program has not written, and returns their names.
std::filesystem::file_time_type start_of_recording();
std::vector<std::string> drop_unwritten(platform::RecordingRequest& recording,
                                        std::filesystem::file_time_type start);

// Changes this process's environment. Throws Error if the program cannot be started.
ProgramOutcome run_program(std::vector<std::string> command, const platform::Settings& settings,
                           const platform::RecordingRequest& recording);

}  // namespace rc1000::jobs
