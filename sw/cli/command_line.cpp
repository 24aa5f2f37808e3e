#include "sw/cli/command_line.h"

#include "base/text.h"
#include "sw/cli/commands.h"
#include "sw/cli/console.h"
#include "sw/cli/option_groups.h"
#include "sw/cli/shell/shell.h"

namespace rc1000::cli {
namespace {

constexpr const char* kExamples = R"(Examples:
  rc1000 compare                               the paper's job on the FPGA and the GPU
  rc1000 run --set fpga.core_clock=35MHz       the FPGA alone, with its cores at half speed
  rc1000 run --fidelity pin                    with the whole FPGA in RTL
  rc1000 reproduce rc1000                      the paper's tables beside ours
  rc1000 run --trace run.db                    record it, for `rc1000 trace`
  rc1000 config > my.toml                      every setting, to edit and pass to --config
  rc1000 run --help                            a command's own options

Exit status: 0 success, 1 the run failed or found a fault, 2 bad usage, settings or input.)";

constexpr const char* kRunExamples = R"(Examples:
  rc1000 run
  rc1000 run --device gpu --set gpu.profile=gt520 --size 32MiB --json
  rc1000 run --in plain.bin --out secret.bin \
      --key 2b7e151628aed2a6abf7158809cf4f3c --iv f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff
  rc1000 run --size 64KiB --trace run.db --wave run.fst --wave-trigger lane2-start
  rc1000 run --design serpent --size 64KiB --blocks-per-key 16

Counter mode is its own inverse: the same key and counter decrypt.)";

constexpr const char* kCompareExamples = R"(Examples:
  rc1000 compare
  rc1000 compare --device fpga,gpu,cpu --size 64KiB)";

void add_job_options(CLI::App& command, Options& options, const char* device_help) {
  const auto add = adder_for(command);
  add_device_options(command, options, device_help);
  add("--in", options.in, "FILE", "The input; - is standard input. Needs --key and --iv");
  add("--size", options.size, "SIZE", "This much seeded data instead (default: 8MiB)");
  add("--out", options.out, "FILE", "The output; - is standard output. May be the input");
  add_key_options(command, options);
  add_setting_options(command, options);
  add_json_flag(command, options);
  add_recording_options(command, options);
}

// Such as "rc1000 trace list".
std::string name_of(const CLI::App& app) {
  return (app.get_parent() != nullptr ? name_of(*app.get_parent()) + " " : "") + app.get_name();
}

std::string suggested_option(const CLI::App& app, const std::string& word) {
  std::vector<std::string> known;
  for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
  return suggestion(word.substr(0, word.find('=')), known);
}

// Says what is wrong with a stray word, without repeating what may be a password.
std::string objection_to_a_secret(const CLI::App& app, const std::string& word) {
  if (!word.starts_with('-')) {
    return "a word belongs to no option; a file needs --in, and a password with spaces needs "
           "quotes";
  }
  // A value may follow an equals sign, or the letter of a short option.
  const std::size_t length =
      word.starts_with("--") ? word.find_first_not_of("-abcdefghijklmnopqrstuvwxyz") : 2;
  const std::string_view name = word == "-pass" ? word : std::string_view(word).substr(0, length);
  return fmt::format("there is no option {} here{}", name, suggested_option(app, word));
}

// CLI11 would refuse these too, but without a suggestion.
void refuse_leftovers(const CLI::App& app) {
  std::vector<std::string> leftovers = app.remaining();
  std::erase(leftovers, "--");
  if (leftovers.empty()) return;
  const std::string& word = leftovers.front();
  const std::string help = fmt::format("; see `{} --help`", name_of(app));

  // Beside a password, a stray word may well be part of it.
  if (app.get_option_no_throw("--pass") != nullptr) {
    throw Failure(Exit::kBadInput, "{}{}", objection_to_a_secret(app, word), help);
  }
  if (word.starts_with('-')) {
    const std::string close = suggested_option(app, word);
    throw Failure(Exit::kBadInput, "there is no option {} here{}", word.substr(0, word.find('=')),
                  close.empty() ? help : close);
  }
  std::vector<std::string> known;
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  if (known.empty()) throw Failure(Exit::kBadInput, "\"{}\" belongs to no option{}", word, help);
  throw Failure(Exit::kBadInput, "there is no command called \"{}\"{}", word,
                suggestion_or_list(word, known));
}

}  // namespace

Exit run_command_line(int argc, const char* const* argv) {
  CLI::App app("A virtual platform of the Celoxica RC1000 FPGA board, with a GPU beside it.",
               "rc1000");
  app.set_version_flag("--version", "rc1000 " RC1000_VERSION, "Print the version and exit");
  app.allow_extras();
  app.require_subcommand(0, 1);

  Options options;
  Actions actions;
  const auto add = [&](const char* name, const char* help, Action action) -> CLI::App& {
    return add_command(app, actions, name, help, action);
  };
  add_job_options(*add("run", "Run one counter-mode job on one device", run).footer(kRunExamples),
                  options, "fpga (default), gpu or cpu");
  add_job_options(*add("compare", "Run the same job on several devices at the same time", compare)
                       .footer(kCompareExamples),
                  options, "A comma list of fpga, gpu and cpu (default: fpga,gpu)");
  add_applications(app, actions, options);
  add_trace_commands(app, actions, options);
  add_design_commands(app, actions, options);
  add_exploration(app, actions, options);
  add_qemu(app, actions, options);
  CLI::App& devices = add("devices", "List the devices and their models", list_devices);
  add_setting_options(devices, options);
  add_json_flag(devices, options);
  CLI::App& designs = add("designs", "List the FPGA's designs", list_designs);
  add_design_option(designs, options, "Describe this one alone");
  designs.add_flag("--measure", options.measures, "Run each datapath, and count its cycles");
  add_json_flag(designs, options);
  add_setting_options(add("config", "Print every setting, as TOML that loads again", print_config),
                      options);
  app.footer(kExamples);

  // These two serve the build and the shell, and are no part of the interface.
  if (argc == 2 && std::string_view(argv[1]) == "__manual") {
    print_result(manual_page(app));
    return Exit::kSuccess;
  }
  if (argc == 3 && std::string_view(argv[1]) == "__complete") {
    for (const std::string& word : completions(app, argv[2])) print_result(word + "\n");
    return Exit::kSuccess;
  }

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
  const CLI::App* command = &app;
  for (refuse_leftovers(app); !actions.contains(command); refuse_leftovers(*command)) {
    if (command->get_subcommands().empty()) {
      print_result(app.help(), stderr);
      return Exit::kBadInput;
    }
    command = command->get_subcommands().front();
  }
  return actions.at(command)(options);
}

}  // namespace rc1000::cli
