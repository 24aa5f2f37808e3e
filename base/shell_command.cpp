#include "base/shell_command.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/quoting.h"
#include "base/secrets.h"

namespace rc1000 {

std::string shell_command(const Invocation& invocation) {
  std::vector<std::string> assignments;
  for (const SettingValue& setting : invocation.settings) {
    if (setting.chosen && affects_simulation(setting.key))
      assignments.push_back(setting.key + "=" + setting.value);
  }

  std::vector<std::string> parts;  // already quoted
  std::vector<std::string> words = invocation.arguments;
  words.insert(words.begin(), invocation.program);
  if (invocation.takes_options) {
    for (const std::string& assignment : assignments)
      words.insert(words.end(), {"--set", assignment});
    for (auto [key, value] : invocation.recording) {
      if (key == "trace.detail" || key == "trace.interval" || key == "trace.secrets") {
        words.insert(words.end(), {"--set", fmt::format("{}={}", key, value)});
      } else {
        std::ranges::replace(key, '.', '-');
        words.insert(words.end(), {"--" + key, value});
      }
    }
  } else {
    for (const auto& [key, value] : invocation.recording) {
      if (key == "trace" || key == "wave") {
        parts.push_back((key == "trace" ? "RC1000_TRACE=" : "RC1000_WAVE=") + shell_word(value));
      } else {
        assignments.push_back(fmt::format("{}={}", key, value));
      }
    }
    if (!assignments.empty()) parts.push_back(set_variable(assignments));
  }
  for (const std::string& word : words) parts.push_back(shell_word(word));
  return fmt::format("{}{}", fmt::join(parts, " "), comment_on_redacted(words));
}

}  // namespace rc1000
