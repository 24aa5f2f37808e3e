// Every setting there is. Parsing, validation and `rc1000 config` all come from this one table, and
// docs/settings.md lists its names.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/rules.h"
#include "platform/settings/quantity.h"

namespace rc1000::platform {

struct SettingInfo {
  enum class Kind {
    kQuantity,
    kPowerOfTwo,
    kFlag,
    kText,
    kWindow,  // a time window; empty means all of time
    kChoice,
    kTrigger,  // a choice, or SIGNAL==VALUE
    kSchedule,
    kProfile  // names a preset in the folder of the setting's section
  };

  std::string_view key;
  std::string_view meaning;
  const char* initial;  // the default; null if a preset or check.all supplies it
  Kind kind = Kind::kText;
  Dimension dimension = Dimension::kCount;
  std::string_view min = {};
  std::string_view max = {};
  std::string_view range_name = "its range";
  std::span<const std::string_view> choices = {};
};

std::span<const SettingInfo> setting_table();

// setting_for() returns the name of the setting for a rule's policy, such as "check.leak".
// kDefaultPolicy is the value of check.all that keeps each rule's default policy.
const std::string& setting_for(Rule rule);
inline constexpr std::string_view kDefaultPolicy = "default";

// A file of platform/presets/, compiled in.
struct Preset {
  std::string_view section;
  std::string_view name;
  std::string_view toml;
};

std::span<const Preset> presets();

}  // namespace rc1000::platform
