#include "platform/settings/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "base/setting.h"
#include "base/text.h"
#include "base/triggers.h"
#include "platform/settings/perturbation.h"
#include "platform/settings/toml_file.h"

namespace rc1000::platform {
namespace {

using Kind = SettingInfo::Kind;

// These settings have a default, but unless the user sets them, the design, the job or the paper
// being reproduced may choose another value.
constexpr std::string_view kDerived[] = {"fpga.core_clock", "gpu.profile", "trace.interval",
                                         "simulation.fidelity"};

const SettingInfo& info_for(std::string_view key) {
  const auto table = setting_table();
  const auto found = std::ranges::find(table, key, &SettingInfo::key);
  if (found != table.end()) return *found;
  std::vector<std::string> keys;
  for (const SettingInfo& info : table) keys.emplace_back(info.key);
  const std::string close = suggestion(key, keys);
  throw bad_input("there is no setting called {}{}", key,
                  close.empty() ? "; `rc1000 config` lists them all" : close);
}

std::string_view section_of(std::string_view key) {
  const std::size_t dot = key.find('.');
  return key.substr(0, dot == std::string_view::npos ? 0 : dot);
}

bool is_numeric(const SettingInfo& info) {
  return info.kind == Kind::kQuantity || info.kind == Kind::kPowerOfTwo;
}

std::uint64_t parse_number(const SettingInfo& info, std::string_view text) {
  const std::uint64_t number = parse_quantity(text, info.dimension);
  if (number < parse_quantity(info.min, info.dimension) ||
      number > parse_quantity(info.max, info.dimension)) {
    throw bad_input("is outside {}, {} to {}", info.range_name, info.min, info.max);
  }
  if (info.kind == Kind::kPowerOfTwo && !std::has_single_bit(number)) {
    throw bad_input("is not a power of two from {} to {}", info.min, info.max);
  }
  return number;
}

std::string allowed_values(const SettingInfo& info) {
  if (info.kind == Kind::kProfile || info.kind == Kind::kChoice)
    return alternatives(choices_of(info));
  if (info.kind == Kind::kTrigger) return "SIGNAL==VALUE, " + alternatives(choices_of(info));
  if (info.kind == Kind::kWindow) return "FROM..TO or FROM+LENGTH; all time if empty";
  if (!is_numeric(info)) return {};
  return fmt::format("{}{} to {}", info.kind == Kind::kPowerOfTwo ? "a power of two, " : "",
                     info.min, info.max);
}

// Quotes that a shell has left on a value are not part of it.
std::string_view unquoted(std::string_view text) {
  const bool quoted = text.size() >= 2 && text.front() == text.back() &&
                      (text.front() == '"' || text.front() == '\'');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

// Returns the text up to the first separator that is not inside a quoted value.
std::string_view first_assignment(std::string_view list) {
  const auto up_to_separator = [list](std::size_t from) {
    return list.substr(0, list.find_first_of(kAssignmentSeparators, from));
  };
  const std::string_view plain = up_to_separator(0);
  const std::size_t equals = plain.find('=');
  if (equals == std::string_view::npos) return plain;
  const std::string_view value = trimmed(plain.substr(equals + 1));
  if (!value.starts_with('"') && !value.starts_with('\'')) return plain;
  const std::size_t closing = list.find(value.front(), value.data() - list.data() + 1);
  const std::string_view whole = up_to_separator(closing);
  if (closing == std::string_view::npos || !trimmed(whole.substr(closing + 1)).empty()) {
    throw bad_input("the value of {} starts with a quote, so it must end with one",
                    trimmed(plain.substr(0, equals)));
  }
  return whole;
}

}  // namespace

std::vector<std::string> profile_names(std::string_view section) {
  std::vector<std::string> names;
  for (const Preset& preset : presets()) {
    if (preset.section == section) names.emplace_back(preset.name);
  }
  return names;
}

std::vector<std::string> choices_of(const SettingInfo& info) {
  if (info.kind == Kind::kProfile) return profile_names(section_of(info.key));
  if (info.kind == Kind::kFlag) return {"true", "false"};
  return {info.choices.begin(), info.choices.end()};
}

std::vector<std::string> paths_in(std::string_view list) {
  const std::vector<std::string_view> paths = split_list(list, ",:");
  return {paths.begin(), paths.end()};
}

bool is_fast(const Settings& settings) {
  return settings.text("simulation.fidelity") == "fast";
}

Settings::Settings() {
  for (const SettingInfo& info : setting_table()) {
    if (info.initial == nullptr) continue;
    defaults_[info.key] = parse(info, info.initial);
    if (info.kind == Kind::kProfile) apply_preset(section_of(info.key), info.initial);
  }
  apply_preset("host", "paper");
  apply_policy_to_all(kDefaultPolicy);
}

Settings::Value Settings::parse(const SettingInfo& info, std::string_view text) {
  if (info.kind == Kind::kText) return {std::string(text)};
  const std::string word = lowered(trimmed(text));
  if (word.empty() && (info.kind == Kind::kWindow || info.kind == Kind::kSchedule)) return {};
  if (word.empty()) throw bad_input("{} has no value", info.key);
  try {
    if (is_numeric(info)) {
      const std::uint64_t number = parse_number(info, text);
      return {format_quantity(number, info.dimension), number};
    }
    if (info.kind == Kind::kWindow) return {format_window(parse_window(text))};
    if (info.kind == Kind::kSchedule) return {format_schedule(parse_schedule(text))};
    if (info.kind == Kind::kTrigger && trigger::parse_condition(text))
      return {std::string(trimmed(text))};
    if (info.kind == Kind::kFlag) {
      if (word != "true" && word != "false") throw bad_input("is not true or false");
      return {word, word == "true" ? 1U : 0U};
    }
    const auto names = choices_of(info);
    if (std::ranges::find(names, word) == names.end()) {
      const char* what =
          info.kind == Kind::kProfile ? "is not a profile" : "is not one of its values";
      throw bad_input("{}{}", what, suggestion_or_list(word, names));
    }
    return {word};
  } catch (const Error& reason) {
    throw bad_input("{} = {} {}", info.key, text, reason.what());
  }
}

void Settings::apply_preset(std::string_view section, std::string_view name) {
  for (const Preset& preset : presets()) {
    if (preset.section != section || preset.name != name) continue;
    for (const TomlEntry& entry : parse_toml(preset.toml, std::string(name))) {
      set_default(entry.key, entry.text);
    }
  }
}

void Settings::apply_policy_to_all(std::string_view policy) {
  for (const RuleInfo& info : rule_table()) {
    set_default(setting_for(info.rule),
                policy == kDefaultPolicy ? kPolicyNames[static_cast<int>(info.policy)] : policy);
  }
}

void Settings::set(std::string_view key, std::string_view text) {
  const SettingInfo& info = info_for(lowered(key));
  const Value& value = chosen_[info.key] = parse(info, text);
  if (info.kind == Kind::kProfile) apply_preset(section_of(info.key), value.text);
  if (info.key == "check.all") apply_policy_to_all(value.text);
}

void Settings::set_default(std::string_view key, std::string_view text) {
  const SettingInfo& info = info_for(key);
  defaults_[info.key] = parse(info, text);
}

void Settings::assign(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw bad_input("\"{}\" is not of the form KEY=VALUE, as in fpga.core_clock=50MHz", assignment);
  }
  set(trimmed(assignment.substr(0, equals)), unquoted(trimmed(assignment.substr(equals + 1))));
}

void Settings::assign_all(std::string_view assignments) {
  // The whole list is split first, so that an unquoted comma is reported as such, and not as a bad
  // value.
  std::vector<std::string_view> pieces;
  while (!assignments.empty()) {
    const std::string_view first = first_assignment(assignments);
    assignments.remove_prefix(std::min(first.size() + 1, assignments.size()));
    if (trimmed(first).empty()) continue;
    if (!pieces.empty() && first.find('=') == std::string_view::npos) {
      throw bad_input(
          "\"{}\", after {}, is not of the form KEY=VALUE; a value with a comma or a "
          "semicolon needs quotes",
          trimmed(first), pieces.back());
    }
    pieces.push_back(trimmed(first));
  }
  for (const std::string_view piece : pieces) assign(piece);
}

void Settings::load(const std::filesystem::path& file) {
  for (TomlEntry& entry : read_toml(file)) {
    if (lowered(entry.key) == "fpga.design" && is_design_path(entry.text)) {
      entry.text = (file.parent_path() / entry.text).string();
    }
    if (lowered(entry.key) == "pci.devices") {
      std::vector<std::string> paths = paths_in(entry.text);
      for (std::string& path : paths) path = file.parent_path() / path;
      entry.text = fmt::to_string(fmt::join(paths, ","));
    }
    try {
      const SettingInfo& info = info_for(lowered(entry.key));
      if (const auto exact = with_exact_rate_unit(entry.text, info.dimension)) {
        warnings_.push_back(fmt::format(
            "{}:{}: {} = {} could mean bits or bytes, and is taken as {}; use that form",
            file.string(), entry.line, info.key, entry.text, *exact));
        entry.text = *exact;
      }
      set(entry.key, entry.text);
    } catch (const Error& error) {
      throw Error(error.status(), "{}:{}: {}", file.string(), entry.line, error.what());
    }
  }
}

const Settings::Value& Settings::value(std::string_view key) const {
  const auto chosen = chosen_.find(key);
  return chosen != chosen_.end() ? chosen->second : defaults_.at(info_for(key).key);
}

std::uint64_t Settings::number(std::string_view key) const {
  const SettingInfo& info = info_for(key);
  if (!is_numeric(info) && info.kind != Kind::kFlag) {
    throw bad_input("the setting {} is not a number", key);
  }
  return value(key).number;
}

const std::string& Settings::text(std::string_view key) const {
  return value(key).text;
}

std::string Settings::to_toml() const {
  std::string toml =
      "# rc1000 settings. Load them with --config FILE, and change one with --set KEY=VALUE.\n"
      "# A line that is commented out shows a value that a profile, a calibration, check.all, the "
      "design or the job may choose.\n";
  std::string_view section;
  for (const SettingInfo& info : setting_table()) {
    if (section_of(info.key) != section) {
      section = section_of(info.key);
      toml += fmt::format("\n[{}]", section);
    }
    const std::string allowed = allowed_values(info);
    const bool bare =
        info.kind == Kind::kFlag || (is_numeric(info) && info.dimension == Dimension::kCount);
    const bool follows = info.initial == nullptr || std::ranges::count(kDerived, info.key) > 0;
    toml += fmt::format("\n# {}{}\n{}{} = {}\n", info.meaning,
                        allowed.empty() ? "" : " (" + allowed + ")",
                        follows && !is_set(info.key) ? "# " : "",
                        info.key.substr(section.empty() ? 0 : section.size() + 1),
                        bare ? text(info.key) : toml_string(text(info.key)));
  }
  return toml;
}

}  // namespace rc1000::platform
