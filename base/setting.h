// A setting, as a trace keeps it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rc1000 {

struct SettingValue {
  std::string key;
  std::string value;
  bool chosen = false;
};

// Settings of trace.* and wave.* only choose what is recorded.
inline bool affects_simulation(std::string_view setting) {
  return !setting.starts_with("trace.") && !setting.starts_with("wave.");
}

inline constexpr std::string_view kAssignmentSeparators = ",;\n";

// RC1000_SET=..., for a shell, from assignments of the form KEY=VALUE.
std::string set_variable(const std::vector<std::string>& assignments);

}  // namespace rc1000
