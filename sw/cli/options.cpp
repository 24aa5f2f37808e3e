#include "sw/cli/options.h"

#include "sw/cli/console.h"
#include "sw/cli/failure.h"

namespace rc1000::cli {

platform::Settings read_settings(const Options& options) {
  platform::Settings settings;
  for (const std::string& file : options.config_files) settings.load(file);
  for (const std::string& warning : settings.warnings()) print_message("warning: " + warning);
  for (const std::string& assignment : options.assignments) settings.assign(assignment);
  if (options.design) settings.set("fpga.design", *options.design);
  if (options.fidelity) settings.set("simulation.fidelity", *options.fidelity);
  for (const auto& [key, value] : options.recording_settings) {
    if (!value) continue;
    const std::string section = key.substr(0, key.find('.'));
    if (!(section == "trace" ? options.trace : options.wave)) {
      throw Failure(Exit::kBadInput, "--{0}-{1} needs --{0} FILE", section,
                    key.substr(section.size() + 1));
    }
    settings.set(key, *value);
  }
  for (const char* part : {"before", "after"}) {
    const auto given = options.recording_settings.find(std::string("wave.") + part);
    if (given == options.recording_settings.end() || !given->second) continue;
    if (settings.text("wave.trigger") == "none")
      throw Failure(Exit::kBadInput, "--wave-{} needs --wave-trigger", part);
  }
  return settings;
}

}  // namespace rc1000::cli
