// The files that a run is to be recorded in. The settings trace.* and wave.* say what goes in them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/settings/settings.h"

namespace rc1000::platform {

struct RecordingRequest {
  std::optional<std::string> trace;
  std::optional<std::string> wave;
  // With the settings, these arguments of `rc1000` repeat the run. Empty for a user's program.
  std::vector<std::string> arguments;
  // Where `rc1000` has its key from. A user's program marks its secrets itself.
  enum class Key { kSeeded, kGiven, kFromPassword } key = Key::kSeeded;
};

// Throws Error, unless trace.secrets allows it.
void refuse_waveform_of_a_password(const RecordingRequest& request, const Settings& settings);

}  // namespace rc1000::platform
