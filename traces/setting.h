// A setting, as a trace keeps it.
#pragma once

#include <string>
#include <string_view>

namespace rc1000::traces {

struct SettingValue {
  std::string key;
  std::string value;
  bool chosen = false;
};

// Settings of trace.* and wave.* only choose what is recorded.
inline bool shapes_the_run(std::string_view setting) {
  return !setting.starts_with("trace.") && !setting.starts_with("wave.");
}

}  // namespace rc1000::traces
