#include "platform/recording/recording_request.h"

#include <fstream>

#include "base/error.h"
#include "base/secrets.h"
#include "base/shell_command.h"

namespace rc1000::platform {
namespace {

bool injects_faults(const Settings& settings) {
  return std::ranges::any_of(setting_table(), [&settings](const SettingInfo& info) {
    return info.dimension == Dimension::kProbability && settings.number(info.key) != 0;
  });
}

}  // namespace

void check_waveform_hides_password(const RecordingRequest& request, const Settings& settings) {
  if (!request.wave || request.key != RecordingRequest::Key::kFromPassword ||
      settings.number("trace.secrets") != 0) {
    return;
  }
  throw bad_input(
      "a waveform would show the key that comes from the password; record no waveform, or "
      "set trace.secrets=true and do not share the file");
}

std::vector<SettingValue> setting_values(const Settings& settings) {
  std::vector<SettingValue> values;
  for (const SettingInfo& info : setting_table()) {
    values.push_back({std::string(info.key), settings.text(info.key), settings.is_set(info.key)});
  }
  return values;
}

std::vector<std::string> program_command() {
  std::vector<std::string> words;
  std::ifstream command_line("/proc/self/cmdline");
  for (std::string word; std::getline(command_line, word, '\0');) words.push_back(word);
  if (words.empty()) words.emplace_back(program_invocation_name);
  return words;
}

std::string replay_command(const Settings& settings, const std::vector<std::string>& arguments) {
  if (!injects_faults(settings)) return {};
  Invocation invocation{program_invocation_name, arguments, !arguments.empty(),
                        setting_values(settings)};
  // The seed determines the faults, so it is printed even if it is the default.
  for (SettingValue& setting : invocation.settings) setting.chosen |= setting.key == "seed";
  if (arguments.empty()) {
    const std::vector<std::string> words = program_command();
    invocation.program = words.front();
    for (const std::string& word : std::span(words).subspan(1))
      invocation.arguments.push_back(redact_keys(word));
  }
  return shell_command(invocation);
}

}  // namespace rc1000::platform
