// The values of the settings. A key is a setting's name, such as fpga.core_clock. The user's values
// override the presets (built-in TOML files, which a profile selects), which override the defaults.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "platform/settings/table.h"

namespace rc1000::platform {

class Settings {
 public:
  Settings();

  void set(std::string_view key, std::string_view text);
  // Replaces the built-in default. A value from set() takes priority, whichever is called first.
  void set_default(std::string_view key, std::string_view text);
  // Applies one assignment of the form "key=value".
  void assign(std::string_view assignment);
  // Assignments separated by commas, semicolons or new lines.
  void assign_all(std::string_view assignments);
  // Loads a TOML file. A relative path of a design or a device is relative to that file's folder.
  void load(const std::filesystem::path& file);

  // Warnings about the files that have been loaded.
  const std::vector<std::string>& warnings() const { return warnings_; }

  bool is_set(std::string_view key) const { return chosen_.contains(key); }
  // Hertz, picoseconds, bytes, bytes a second, billionths, a count, or 0 and 1 for a flag.
  std::uint64_t number(std::string_view key) const;
  Window window(std::string_view key) const { return parse_window(text(key)); }
  // Returns the value as the user would write it.
  const std::string& text(std::string_view key) const;

  // Every setting with its meaning and range, in a form that load() takes. Values that come from
  // presets are commented out, so that a later choice of profile still takes effect.
  std::string to_toml() const;

 private:
  struct Value {
    std::string text;
    std::uint64_t number = 0;
  };
  using Values = std::map<std::string_view, Value>;  // the keys are the table's own strings

  static Value parse(const SettingInfo& info, std::string_view text);
  void apply_preset(std::string_view section, std::string_view name);
  void apply_policy_to_all(std::string_view policy);
  const Value& value(std::string_view key) const;

  Values chosen_;
  Values defaults_;
  std::vector<std::string> warnings_;
};

// Whether a value of fpga.design is a path, which has a slash or a dot. A name has neither.
inline bool is_design_path(std::string_view design) {
  return design.find_first_of("/.") != std::string_view::npos;
}

// The paths in a value of pci.devices, which commas or colons separate.
std::vector<std::string> paths_in(std::string_view list);

// Whether OpenSSL replaces the datapath and the GPU's kernel.
bool is_fast(const Settings& settings);

// Returns the values that a setting accepts. Empty for a number or for free text.
std::vector<std::string> choices_of(const SettingInfo& info);

// The names of the profiles that a section offers.
std::vector<std::string> profile_names(std::string_view section);

}  // namespace rc1000::platform
