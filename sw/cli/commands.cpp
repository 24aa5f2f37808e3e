#include "sw/cli/commands.h"

#include "base/error.h"

namespace rc1000::cli {
namespace {

std::multimap<int, void (*)(Commands&)>& registrations() {
  static std::multimap<int, void (*)(Commands&)> all;
  return all;
}

// Rejects a value that is really the next option, whose own value may be a password.
std::function<void(const std::string&)> value_check_for(const char* name) {
  return [name](const std::string& text) {
    if (!text.starts_with("--")) return;
    throw bad_input("{} needs a value before {}", name, text.substr(0, text.find('=')));
  };
}

}  // namespace

CLI::App& Commands::add_group(const char* name, const char* help) {
  return *program_.add_subcommand(name, help)->require_subcommand(0, 1);
}

void Commands::add_registered() {
  for (const auto& [position, add] : registrations()) add(*this);
}

Registration::Registration(int position, void (*add)(Commands&)) noexcept {
  registrations().emplace(position, add);
}

CLI::Option* add_option(CLI::App& command, const char* name, OptionalText& value, const char* type,
                        const char* help) {
  return command.add_option(name, value, help)
      ->type_name(type)
      ->group("Options")
      ->each(value_check_for(name));
}

CLI::Option* add_option(CLI::App& command, const char* name, std::vector<std::string>& values,
                        const char* type, const char* help) {
  return command.add_option(name, values, help)
      ->type_name(type)
      ->each(value_check_for(name))
      ->allow_extra_args(false);
}

void add_json_flag(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print the result as one JSON document");
}

}  // namespace rc1000::cli
