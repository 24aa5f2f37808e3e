#include "traces/analysis/rerun.h"

#include <algorithm>

#include "base/quoting.h"
#include "base/secrets.h"
#include "base/setting.h"

namespace rc1000::traces {
namespace {

std::vector<std::string> chosen_settings(const Trace& trace) {
  std::vector<std::string> assignments;
  for (const SettingValue& setting : trace.settings()) {
    if (setting.chosen && shapes_the_run(setting.key))
      assignments.push_back(setting.key + "=" + setting.value);
  }
  return assignments;
}

// A program's own arguments are not recorded, since they may hold a secret.
std::string for_program(const Trace& trace, const Additions& additions) {
  std::vector<std::string> assignments = chosen_settings(trace);
  std::string command;
  for (const auto& [key, value] : additions) {
    if (key == "trace" || key == "wave") {
      command.append(key == "trace" ? "RC1000_TRACE=" : "RC1000_WAVE=")
          .append(shell_word(value))
          .append(" ");
    } else {
      assignments.push_back(std::string(key).append("=").append(value));
    }
  }
  if (!assignments.empty()) command += set_variable(assignments) + " ";
  return command + shell_word(trace.about("program"));
}

}  // namespace

std::vector<std::string> arguments_of(const Trace& trace) {
  std::vector<std::string> arguments;
  Statement row = trace.database().query(
      "SELECT value FROM json_each((SELECT value FROM run WHERE key = 'arguments'))");
  while (row.step()) arguments.push_back(row.text(0));
  return arguments;
}

std::string rerun_command(const Trace& trace, const Additions& additions) {
  std::vector<std::string> words = arguments_of(trace);
  if (words.empty()) return for_program(trace, additions);
  for (const std::string& assignment : chosen_settings(trace))
    words.insert(words.end(), {"--set", assignment});
  for (auto [option, value] : additions) {
    if (option == "trace.detail" || option == "trace.interval" || option == "trace.secrets") {
      words.insert(words.end(), {"--set", option.append("=").append(value)});
      continue;
    }
    std::ranges::replace(option, '.', '-');
    words.insert(words.end(), {"--" + option, value});
  }
  std::string command = "rc1000";
  for (const std::string& word : words) command += " " + shell_word(word);
  return command + comment_on_redacted(words);
}

std::string command_that_records(const Trace& trace, const std::string& file) {
  Additions additions = {{"trace", file}};
  for (const SettingValue& setting : trace.settings()) {
    if (setting.chosen && setting.key.starts_with("trace."))
      additions.emplace_back(setting.key, setting.value);
  }
  return rerun_command(trace, additions);
}

}  // namespace rc1000::traces
