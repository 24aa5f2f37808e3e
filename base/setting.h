// A setting's name and value, as stored in a trace.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rc1000 {

struct SettingValue {
  std::string key;
  std::string value;
  // Whether the user set the value explicitly.
  bool chosen = false;
};

// Settings of trace.* and wave.* only choose what is recorded.
inline bool affects_simulation(std::string_view setting) {
  return !setting.starts_with("trace.") && !setting.starts_with("wave.");
}

inline constexpr std::string_view kAssignmentSeparators = ",;\n";

// Joins assignments of the form KEY=VALUE, as the value of RC1000_SET.
std::string assignment_list(const std::vector<std::string>& assignments);
// Formats them as RC1000_SET=..., quoted for a shell.
std::string set_variable(const std::vector<std::string>& assignments);

}  // namespace rc1000
