// The files that a run is to be recorded in. The settings trace.* and wave.* say what goes in them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/setting.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {

struct RecordingRequest {
  std::optional<std::string> trace;
  std::optional<std::string> wave;
  // With the settings, these arguments of `rc1000` repeat the run. Empty for a user's program.
  std::vector<std::string> arguments;
  // The source of the cipher key in `rc1000`: derived from the seed (so not secret), given by the
  // user, or derived from a password. A user's program marks its secrets itself.
  enum class Key { kSeeded, kGiven, kFromPassword } key = Key::kSeeded;
  // Which of a user's machines this is, for `rc1000 replay`: the name of the trace if the program
  // chose it, and otherwise the machine's number.
  std::string machine = {};
};

// Throws Error if the waveform would show a key that comes from a password, unless trace.secrets
// allows it.
void check_waveform_hides_password(const RecordingRequest& request, const Settings& settings);

std::vector<SettingValue> setting_values(const Settings& settings);

// This process's program and arguments.
std::vector<std::string> program_command();

// The command that repeats a run with the same injected faults. It is empty if there are none.
// `arguments` is as in RecordingRequest.
std::string replay_command(const Settings& settings,
                           const std::vector<std::string>& arguments = {});

}  // namespace rc1000::platform
