// The registry of commands, and the functions that declare their options.
//
// A command is a class. Its constructor takes a CLI::App and declares the options, and its
// `Exit run() const` parses them into a library's request and prints the result. The command's file
// defines a Registration, so no other file needs to name it.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sw/cli/exit_status.h"

namespace rc1000::cli {

class Commands {
 public:
  explicit Commands(CLI::App& program) : program_(program) {}

  // Adds a command that only has subcommands, such as `trace`.
  CLI::App& add_group(const char* name, const char* help);

  // `arguments` go to the command's constructor, after the CLI::App.
  template <typename Command, typename... Arguments>
  void add_to(CLI::App& parent, const char* name, const char* help, Arguments... arguments) {
    CLI::App* app = parent.add_subcommand(name, help);
    actions_[app] = [command = std::make_shared<Command>(*app, arguments...)] {
      return command->run();
    };
  }

  template <typename Command, typename... Arguments>
  void add(const char* name, const char* help, Arguments... arguments) {
    add_to<Command>(program_, name, help, arguments...);
  }

  // Runs every Registration.
  void add_registered();

  bool can_run(const CLI::App* command) const { return actions_.contains(command); }
  Exit run(const CLI::App* command) const { return actions_.at(command)(); }

 private:
  CLI::App& program_;
  std::map<const CLI::App*, std::function<Exit()>> actions_;
};

struct Registration {
  // The help lists commands in the order of their `position`.
  Registration(int position, void (*add)(Commands&)) noexcept;
};

using OptionalText = std::optional<std::string>;

// An option with one value, and one that may be repeated. `type` names the value in the help.
CLI::Option* add_option(CLI::App& command, const char* name, OptionalText& value, const char* type,
                        const char* help);
CLI::Option* add_option(CLI::App& command, const char* name, std::vector<std::string>& values,
                        const char* type, const char* help);

void add_json_flag(CLI::App& command, bool& json);

}  // namespace rc1000::cli
