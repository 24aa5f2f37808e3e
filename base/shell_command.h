// Formats the shell command that repeats a run.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/setting.h"

namespace rc1000 {

// Each entry is "trace" or "wave" with a file, or a trace.* or wave.* setting with its value.
using RecordingArguments = std::vector<std::pair<std::string, std::string>>;

struct Invocation {
  std::string program;
  std::vector<std::string> arguments;
  // True for `rc1000`, which accepts settings as options. False for a user's program, which reads
  // them from environment variables.
  bool takes_options = false;
  // Only the settings that the user set and that affect the simulation are printed.
  std::vector<SettingValue> settings;
  RecordingArguments recording;
};

std::string shell_command(const Invocation& invocation);

}  // namespace rc1000
