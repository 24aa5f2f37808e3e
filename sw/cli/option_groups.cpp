#include "sw/cli/option_groups.h"

namespace rc1000::cli {

CLI::App& add_command(CLI::App& parent, Actions& actions, const char* name, const char* help,
                      Action action) {
  CLI::App* command = parent.add_subcommand(name, help);
  actions[command] = action;
  return *command;
}

std::function<void(const std::string&)> value_check_for(const char* name) {
  return [name](const std::string& text) {
    if (!text.starts_with("--")) return;
    throw Failure(Exit::kBadInput, "{} needs a value before {}", name,
                  text.substr(0, text.find('=')));
  };
}

void add_design_option(CLI::App& command, Options& options, const char* help) {
  adder_for(command)("--design", options.design, "NAME|FILE", help);
}

void add_json_flag(CLI::App& command, Options& options) {
  command.add_flag("--json", options.json, "Print the result as one JSON document");
}

void add_setting_options(CLI::App& command, Options& options) {
  add_design_option(command, options, "The FPGA's design (default: aes)");
  const auto add = list_adder_for(command);
  add("--config", options.config_files, "FILE", "Load settings from a TOML file");
  add("--set", options.assignments, "KEY=VALUE", "Change a setting; `rc1000 config` lists them");
}

void add_recording_options(CLI::App& command, Options& options) {
  constexpr const char* kGroup =
      "Recording (a WINDOW is FROM..TO or FROM+LENGTH, as in 170ms+20us)";
  const auto add = adder_for(command, kGroup);
  auto& settings = options.recording_settings;
  add("--trace", options.trace, "FILE", "Record transactions and counters, for `rc1000 trace`");
  command
      .add_flag_callback(
          "--trace-detail", [&settings] { settings["trace.detail"] = "true"; },
          "Add each PCI burst, SRAM access, FIFO crossing and block")
      ->group(kGroup);
  add("--trace-window", settings["trace.window"], "WINDOW", "Add that detail in this time alone");
  add("--wave", options.wave, "FILE", "Record the models' and the RTL's signals, as .fst or .vcd");
  add("--wave-window", settings["wave.window"], "WINDOW", "Only this time");
  add("--wave-scope", settings["wave.scope"], "LIST", "Only these scopes, such as pci,lane2");
  add("--wave-trigger", settings["wave.trigger"], "EVENT",
      "Only round the first lane-start, lane0-start to lane3-start,\nstall, dma-start, gpu-start, "
      "interrupt or diagnostic");
  add("--wave-before", settings["wave.before"], "TIME", "Shown before the trigger (default: 2us)");
  add("--wave-after", settings["wave.after"], "TIME", "Shown after it (default: 20us)");
}

void add_fidelity_option(CLI::App& command, Options& options) {
  adder_for(command)("--fidelity", options.fidelity, "NAME",
                     "cycle (default): the datapath is RTL; pin: the whole FPGA is;\n"
                     "fast: OpenSSL makes the bytes, for large jobs");
}

void add_key_options(CLI::App& command, Options& options) {
  const auto add = adder_for(command);
  add("--key", options.key, "HEX", "128, 192 or 256 bits (default: seeded, 128)");
  add("--iv", options.iv, "HEX", "The whole first counter block (default: seeded)");
  add("--blocks-per-key", options.blocks_per_key, "COUNT",
      "Count the key up after so many blocks, to time its changes");
}

void add_device_options(CLI::App& command, Options& options, const char* device_help) {
  adder_for(command)("--device", options.devices, "NAME", device_help);
  add_fidelity_option(command, options);
}

}  // namespace rc1000::cli
