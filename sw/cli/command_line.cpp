#include "sw/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <map>

#include "platform/settings/text.h"
#include "sw/cli/commands.h"
#include "sw/cli/console.h"

namespace rc1000::cli {
namespace {

constexpr const char* kExamples = R"(Examples:
  rc1000 compare                               the paper's job on the FPGA and the GPU
  rc1000 run --set fpga.core_clock=35MHz       the FPGA alone, with its cores at half speed
  rc1000 config > my.toml                      every setting, to edit and pass to --config
  rc1000 run --help                            a command's own options

Exit status: 0 success, 1 the run failed or found a fault, 2 bad usage, settings or input.)";

constexpr const char* kRunExamples = R"(Examples:
  rc1000 run
  rc1000 run --device gpu --set gpu.profile=gt520 --size 32MiB --json
  rc1000 run --in plain.bin --out secret.bin \
      --key 2b7e151628aed2a6abf7158809cf4f3c --iv f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff

Counter mode is its own inverse: the same key and counter decrypt.)";

constexpr const char* kCompareExamples = R"(Examples:
  rc1000 compare
  rc1000 compare --device fpga,gpu,cpu --size 64KiB)";

void add_design_option(CLI::App& command, Options& options, const char* help) {
  command.add_option("--design", options.design, help)->type_name("NAME|FILE");
}

void add_json_flag(CLI::App& command, Options& options) {
  command.add_flag("--json", options.json, "Print the result as one JSON document");
}

void add_setting_options(CLI::App& command, Options& options) {
  add_design_option(command, options, "The FPGA's design (default: aes)");
  command.add_option("--config", options.config_files, "Load settings from a TOML file")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command.add_option("--set", options.assignments, "Change a setting; `rc1000 config` lists them")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_job_options(CLI::App& command, Options& options, const char* device_help) {
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    command.add_option(name, value, help)->type_name(type)->each([name](const std::string& text) {
      if (text.starts_with("--"))
        throw Failure(Exit::kBadInput, "{} needs a value before {}", name, text);
    });
  };
  add("--device", options.devices, "NAME", device_help);
  add("--fidelity", options.fidelity, "NAME", "cycle: the RTL datapath, and the OpenCL kernel");
  add("--in", options.in, "FILE", "The input; - is standard input. Needs --key and --iv");
  add("--size", options.size, "SIZE", "This much seeded data instead (default: 8MiB)");
  add("--out", options.out, "FILE", "The output; - is standard output. May be the input");
  add("--key", options.key, "HEX", "128, 192 or 256 bits (default: seeded, 128)");
  add("--iv", options.iv, "HEX", "The whole first counter block (default: seeded)");
  add_setting_options(command, options);
  add_json_flag(command, options);
}

// CLI11 would refuse these too, but without a suggestion.
void refuse_leftovers(const CLI::App& app) {
  const std::vector<std::string> leftovers = app.remaining();
  if (leftovers.empty()) return;
  const std::string& word = leftovers.front();
  const bool top = app.get_parent() == nullptr;
  const std::string help = fmt::format("; see `rc1000 {}--help`", top ? "" : app.get_name() + " ");

  std::vector<std::string> known;
  if (word.starts_with('-')) {
    for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
    const std::string name = word.substr(0, word.find('='));
    const std::string close = platform::suggestion(name, known);
    throw Failure(Exit::kBadInput, "there is no option {} here{}", name,
                  close.empty() ? help : close);
  }
  if (!top) throw Failure(Exit::kBadInput, "\"{}\" belongs to no option{}", word, help);
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  throw Failure(Exit::kBadInput, "there is no command called \"{}\"{}", word,
                platform::suggestion_or_list(word, known));
}

}  // namespace

Exit run_command_line(int argc, const char* const* argv) {
  CLI::App app("A virtual platform of the Celoxica RC1000 FPGA board, with a GPU beside it.",
               "rc1000");
  app.set_version_flag("--version", "rc1000 " RC1000_VERSION, "Print the version and exit");
  app.allow_extras();
  app.require_subcommand(0, 1);

  Options options;
  std::map<const CLI::App*, Exit (*)(const Options&)> actions;
  const auto add = [&](const char* name, const char* help, auto action) -> CLI::App& {
    CLI::App* command = app.add_subcommand(name, help);
    actions[command] = action;
    return *command;
  };
  add_job_options(*add("run", "Run one AES-CTR job on one device", run).footer(kRunExamples),
                  options, "fpga (default), gpu or cpu");
  add_job_options(*add("compare", "Run the same job on several devices at the same time", compare)
                       .footer(kCompareExamples),
                  options, "A comma list of fpga, gpu and cpu (default: fpga,gpu)");
  CLI::App& devices = add("devices", "List the devices and their models", list_devices);
  add_setting_options(devices, options);
  add_json_flag(devices, options);
  CLI::App& designs = add("designs", "List the FPGA's designs", list_designs);
  add_design_option(designs, options, "Describe this one alone");
  add_json_flag(designs, options);
  add_setting_options(add("config", "Print every setting, as TOML that loads again", print_config),
                      options);
  app.footer(kExamples);

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    print_result(fmt::format("{}\n", version.what()));
    return Exit::kSuccess;
  } catch (const CLI::Success&) {
    print_result(app.help());
    return Exit::kSuccess;
  } catch (const CLI::ArgumentMismatch& error) {
    // CLI11 writes "--size: At Most 1 required ..." or "--size: 1 required SIZE missing".
    const std::string text = error.what();
    throw Failure(Exit::kBadInput, "{} {}", text.substr(0, text.find(':')),
                  text.find("At Most") != std::string::npos ? "is given twice" : "needs a value");
  } catch (const CLI::ParseError& error) {
    throw Failure(Exit::kBadInput, "{}", error.what());
  }
  if (app.remaining() == std::vector<std::string>{"help"}) {
    print_result(app.help());
    return Exit::kSuccess;
  }
  refuse_leftovers(app);
  if (app.get_subcommands().empty()) {
    print_result(app.help(), stderr);
    return Exit::kBadInput;
  }
  const CLI::App* command = app.get_subcommands().front();
  refuse_leftovers(*command);
  return actions.at(command)(options);
}

}  // namespace rc1000::cli
