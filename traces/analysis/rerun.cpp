#include "traces/analysis/rerun.h"

#include "base/setting.h"

namespace rc1000::traces {

std::vector<std::string> arguments_of(const Trace& trace) {
  std::vector<std::string> arguments;
  Statement row = trace.database().query(
      "SELECT value FROM json_each((SELECT value FROM run WHERE key = 'arguments'))");
  while (row.step()) arguments.push_back(row.text(0));
  return arguments;
}

std::string rerun_command(const Trace& trace, const RecordingArguments& additions) {
  // The arguments of a user's program are not recorded, since they may hold a secret.
  const std::vector<std::string> arguments = arguments_of(trace);
  const bool is_rc1000 = !arguments.empty();
  return shell_command({is_rc1000 ? "rc1000" : trace.about("program"), arguments, is_rc1000,
                        trace.settings(), additions});
}

std::string command_that_records(const Trace& trace, const std::string& file) {
  RecordingArguments additions = {{"trace", file}};
  for (const SettingValue& setting : trace.settings()) {
    if (setting.chosen && setting.key.starts_with("trace."))
      additions.emplace_back(setting.key, setting.value);
  }
  return rerun_command(trace, additions);
}

}  // namespace rc1000::traces
