// The files that a run is to be recorded in. The settings trace.* and wave.* say what goes in them.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace rc1000::platform {

struct RecordingRequest {
  std::optional<std::string> trace;
  std::optional<std::string> wave;
  // With the settings, these arguments of `rc1000` repeat the run. Empty for a user's program.
  std::vector<std::string> arguments;
};

}  // namespace rc1000::platform
