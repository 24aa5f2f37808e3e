#include "sw/cli/command_line.h"

#include "base/error.h"
#include "base/text.h"
#include "sw/cli/commands.h"
#include "sw/cli/console.h"
#include "sw/cli/shell.h"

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

// Returns the command's full name, such as "rc1000 trace list".
std::string name_of(const CLI::App& app) {
  return (app.get_parent() != nullptr ? name_of(*app.get_parent()) + " " : "") + app.get_name();
}

std::string suggested_option(const CLI::App& app, const std::string& word) {
  std::vector<std::string> known;
  for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
  return suggestion(word.substr(0, word.find('=')), known);
}

// Returns the error message for an unexpected argument, without quoting what may be a password.
std::string error_without_secret(const CLI::App& app, const std::string& word) {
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

// CLI11 would reject these too, but without a suggestion.
void reject_extra_arguments(const CLI::App& app) {
  std::vector<std::string> extras = app.remaining();
  std::erase(extras, "--");
  if (extras.empty()) return;
  const std::string& word = extras.front();
  const std::string help = fmt::format("; see `{} --help`", name_of(app));

  // If the command has --pass, an unexpected argument may be part of the password.
  if (app.get_option_no_throw("--pass") != nullptr) {
    throw bad_input("{}{}", error_without_secret(app, word), help);
  }
  if (word.starts_with('-')) {
    const std::string close = suggested_option(app, word);
    throw bad_input("there is no option {} here{}", word.substr(0, word.find('=')),
                    close.empty() ? help : close);
  }
  std::vector<std::string> known;
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  if (known.empty()) throw bad_input("\"{}\" belongs to no option{}", word, help);
  throw bad_input("there is no command called \"{}\"{}", word, suggestion_or_list(word, known));
}

}  // namespace

Exit run_command_line(int argc, const char* const* argv) {
  CLI::App app("A virtual platform of the Celoxica RC1000 FPGA board, with a GPU beside it.",
               "rc1000");
  app.set_version_flag("--version", "rc1000 " RC1000_VERSION, "Print the version and exit");
  app.allow_extras();
  app.require_subcommand(0, 1);

  Commands commands(app);
  commands.add_registered();
  app.footer(kExamples);

  // The build uses __manual and bash completion uses __complete. Neither is a public command.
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
    throw bad_input("{} {}", text.substr(0, text.find(':')),
                    text.find("At Most") != std::string::npos ? "is given twice" : "needs a value");
  } catch (const CLI::ParseError& error) {
    throw bad_input("{}", error.what());
  }
  if (app.remaining() == std::vector<std::string>{"help"}) {
    print_result(app.help());
    return Exit::kSuccess;
  }
  const CLI::App* command = &app;
  for (reject_extra_arguments(app); !commands.can_run(command); reject_extra_arguments(*command)) {
    if (command->get_subcommands().empty()) {
      print_result(app.help(), stderr);
      return Exit::kBadInput;
    }
    command = command->get_subcommands().front();
  }
  return commands.run(command);
}

}  // namespace rc1000::cli
