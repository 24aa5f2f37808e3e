// What the commands' parsers are built from, and the options that several share.
#pragma once

#include <CLI/CLI.hpp>
#include <map>

#include "sw/cli/failure.h"
#include "sw/cli/options.h"

namespace rc1000::cli {

using Action = Exit (*)(const Options&);
using Actions = std::map<const CLI::App*, Action>;

CLI::App& add_command(CLI::App& parent, Actions& actions, const char* name, const char* help,
                      Action action);

// Refuses a value that is really the next option. That one's own value may be a password.
std::function<void(const std::string&)> value_check_for(const char* name);

// Returns a function that adds an option with one value.
inline auto adder_for(CLI::App& command, const char* group = "Options") {
  return [&command, group](const char* name, auto& value, const char* type, const char* help) {
    command.add_option(name, value, help)
        ->type_name(type)
        ->group(group)
        ->each(value_check_for(name));
  };
}

// The same for an option that may be repeated.
inline auto list_adder_for(CLI::App& command) {
  return [&command](const char* name, auto& list, const char* type, const char* help) {
    command.add_option(name, list, help)
        ->type_name(type)
        ->each(value_check_for(name))
        ->allow_extra_args(false);
  };
}

void add_design_option(CLI::App& command, Options& options, const char* help);
void add_json_flag(CLI::App& command, Options& options);
void add_setting_options(CLI::App& command, Options& options);
void add_recording_options(CLI::App& command, Options& options);
void add_key_options(CLI::App& command, Options& options);
void add_fidelity_option(CLI::App& command, Options& options);
// With --fidelity.
void add_device_options(CLI::App& command, Options& options, const char* device_help);

// encrypt, decrypt, image, bench and reproduce.
void add_applications(CLI::App& app, Actions& actions, Options& options);

// synth and sweep.
void add_exploration(CLI::App& app, Actions& actions, Options& options);

void add_trace_commands(CLI::App& app, Actions& actions, Options& options);
void add_design_commands(CLI::App& app, Actions& actions, Options& options);
void add_qemu(CLI::App& app, Actions& actions, Options& options);

}  // namespace rc1000::cli
