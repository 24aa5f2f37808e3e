#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>

#include "platform/machine/design_catalog.h"
#include "sw/cli/option_values.h"
#include "sw/cli/shell.h"
#include "sw/explore/sweep_plan.h"
#include "sw/papers/figures.h"
#include "traces/store/trace.h"

namespace rc1000::cli {
namespace {

using Words = std::vector<std::string>;

Words values_of_setting(const std::string& key) {
  if (key == "fpga.design") return platform::shipped_designs();
  const auto table = platform::setting_table();
  const auto info = std::ranges::find(table, key, &platform::SettingInfo::key);
  return info != table.end() ? platform::choices_of(*info) : Words();
}

// Returns the possible values of the option or positional argument `name`. `typed` is the partial
// word that is being completed.
Words values_of_option(const std::string& name, const std::string& typed) {
  static const std::map<std::string, std::string> kSettings = {
      {"--design", "fpga.design"},
      {"DESIGN", "fpga.design"},
      {"--fidelity", "simulation.fidelity"},
      {"--wave-trigger", "wave.trigger"}};
  if (kSettings.contains(name)) return values_of_setting(kSettings.at(name));
  Words words;
  if (name == "--set" || name == "--vary") {
    if (const std::size_t sign = typed.find('='); sign != std::string::npos)
      return values_of_setting(explore::setting_behind(typed.substr(0, sign)));
    if (name == "--vary") {
      for (const char* key : explore::kShortKeys) words.push_back(std::string(key) + "=");
    }
    for (const auto& info : platform::setting_table()) words.push_back(std::string(info.key) + "=");
  } else if (name == "--device") {
    for (const fastaes::Kind device : jobs::kAllDevices) words.push_back(jobs::device_name(device));
  } else if (name == "--cipher") {
    for (const fastaes::Cipher& cipher : fastaes::kCiphers) words.emplace_back(cipher.name);
  } else if (name == "--format") {
    words = export_formats();
  } else if (name == "PAPER") {
    for (const papers::Paper& paper : papers::all_papers()) words.emplace_back(paper.name);
  } else if (name == "--kind") {
    words = traces::transaction_kinds();
  }
  return words;
}

Words candidates_after(const CLI::App& command, const std::string& previous,
                       const std::string& typed) {
  const CLI::Option* option_with_value =
      previous.starts_with('-') ? command.get_option_no_throw(previous) : nullptr;
  if (option_with_value != nullptr && option_with_value->get_type_size() != 0)
    return values_of_option(previous, typed);
  Words words;
  for (const CLI::Option* option : command.get_options()) {
    if (typed.starts_with('-') && !option->get_positional()) words.push_back(option->get_name());
    if (!typed.starts_with('-') && option->get_positional())
      return values_of_option(option->get_name(), typed);
  }
  for (const CLI::App* below : command.get_subcommands({})) words.push_back(below->get_name());
  return words;
}

}  // namespace

Words completions(const CLI::App& app, const std::string& line) {
  std::istringstream stream(line);
  Words words(std::istream_iterator<std::string>(stream), {});
  if (line.ends_with(' ')) words.emplace_back();
  if (words.size() < 2) return {};
  if (const std::string last = words.back();
      last.starts_with("--") && last.find('=') != std::string::npos) {
    words.back().resize(last.find('='));
    words.push_back(last.substr(last.find('=') + 1));
  }
  const std::string typed = words.back();
  words.pop_back();

  const CLI::App* command = &app;
  for (const std::string& word : words) {
    for (const CLI::App* below : command->get_subcommands({})) {
      if (below->get_name() == word) command = below;
    }
  }
  // The shell replaces all that follows an "=", the earlier items of a comma list too.
  const std::string value = typed.substr(typed.rfind('=') + 1);
  const std::string earlier = value.substr(0, value.rfind(',') + 1);
  Words matches;
  for (const std::string& candidate : candidates_after(*command, words.back(), typed)) {
    if (fmt::format(",{}", earlier).find(fmt::format(",{},", candidate)) != std::string::npos)
      continue;
    if ((earlier + candidate).starts_with(value)) matches.push_back(earlier + candidate);
  }
  return matches;
}

}  // namespace rc1000::cli
