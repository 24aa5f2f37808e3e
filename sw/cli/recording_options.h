// --trace and --wave.
#pragma once

#include <string>

#include "platform/recording/recording_request.h"
#include "sw/cli/options.h"

namespace rc1000::cli {

// It holds the options that a repeat of the run needs. A password is never among them, and a
// key only with trace.secrets.
platform::RecordingRequest read_recording(const char* command, const Options& options,
                                          const platform::Settings& settings);

// A line for each file that was written.
std::string how_to_open(const platform::RecordingRequest& recording);

}  // namespace rc1000::cli
