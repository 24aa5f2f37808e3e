#include "platform/recording/replay.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "base/quoting.h"
#include "base/secrets.h"
#include "base/setting.h"

namespace rc1000::platform {
namespace {

// The seed is always among them, so that the command says where the faults come from.
std::vector<std::string> assignments_of(const Settings& settings) {
  std::vector<std::string> assignments;
  for (const SettingInfo& info : setting_table()) {
    const bool wanted = settings.is_set(info.key) || info.key == "seed";
    if (!wanted || !shapes_the_run(info.key)) continue;
    assignments.push_back(fmt::format("{}={}", info.key, settings.text(info.key)));
  }
  return assignments;
}

}  // namespace

bool injects_faults(const Settings& settings) {
  return std::ranges::any_of(setting_table(), [&settings](const SettingInfo& info) {
    return info.dimension == Dimension::kProbability && settings.number(info.key) != 0;
  });
}

std::string replay_of_command(const Settings& settings, const std::vector<std::string>& arguments) {
  std::string command = shell_word(program_invocation_name);
  for (const std::string& argument : arguments) command += " " + shell_word(argument);
  for (const std::string& assignment : assignments_of(settings)) {
    command += " --set " + shell_word(assignment);
  }
  return command + comment_on_redacted(arguments);
}

std::string replay_of_program(const Settings& settings) {
  std::string command = set_variable(assignments_of(settings));
  std::vector<std::string> words;
  std::ifstream command_line("/proc/self/cmdline");
  for (std::string word; std::getline(command_line, word, '\0');) {
    words.push_back(words.empty() ? word : redact_keys(word));
    command += " " + shell_word(words.back());
  }
  return command + comment_on_redacted(words);
}

}  // namespace rc1000::platform
