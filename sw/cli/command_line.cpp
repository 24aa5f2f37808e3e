#include "sw/cli/command_line.h"

#include "platform/settings/text.h"
#include "sw/cli/commands.h"
#include "sw/cli/console.h"
#include "sw/cli/option_groups.h"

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

constexpr const char* kTraceExamples = R"(Examples:
  rc1000 run --size 64KiB --trace run.db --trace-detail
  rc1000 trace summary run.db
  rc1000 trace list run.db --kind register --component plx
  rc1000 trace list run.db --follow 0x1234
  rc1000 trace export run.db --format perfetto --out run.json
  rc1000 trace report run.db --out run.html)";

constexpr const char* kDesignExamples = R"(Examples:
  rc1000 design build blur.v --top blur --out blur.so
  rc1000 design build rot13.sv --top rot13 --parameter Lanes=2 --out rot13.so
  rc1000 design build --top aes_family -G Unrolling=5 -G Pipelining=2 --out mine.so
  rc1000 design build --top finalist_datapath --cipher serpent -G Lanes=4 --out four.so

The top module's ports say whether it is a board design or a datapath. The two sources are in
share/rc1000/examples, and the other two tops are shipped. A design file is native code:
load only what you would run.)";

void add_job_options(CLI::App& command, Options& options, const char* device_help) {
  const auto add = adder_for(command);
  add_device_options(command, options, device_help);
  add("--in", options.in, "FILE", "The input; - is standard input. Needs --key and --iv");
  add("--size", options.size, "SIZE", "This much seeded data instead (default: 8MiB)");
  add("--out", options.out, "FILE", "The output; - is standard output. May be the input");
  add("--key", options.key, "HEX", "128, 192 or 256 bits (default: seeded, 128)");
  add("--iv", options.iv, "HEX", "The whole first counter block (default: seeded)");
  add_rekeying_option(command, options);
  add_setting_options(command, options);
  add_json_flag(command, options);
  add_recording_options(command, options);
}

void add_filter_options(CLI::App& command, Options& options) {
  const auto add = adder_for(command);
  add("--component", options.components, "LIST", "Only these, such as pci, dma0, bank2 or 'lane*'");
  add("--kind", options.kinds, "LIST", "Only these, such as call, register, descriptor or block");
  add("--time", options.time, "WINDOW", "Only those in this time: FROM..TO or FROM+LENGTH");
  add("--address", options.address, "A[..B]", "Only those that touch this bus or local address");
}

void add_trace_commands(CLI::App& app, Actions& actions, Options& options) {
  CLI::App& trace = *app.add_subcommand("trace", "Read a trace that --trace has recorded");
  trace.require_subcommand(0, 1);
  const auto add = [&](const char* name, const char* help, Action action) -> CLI::App& {
    CLI::App& command = add_command(trace, actions, name, help, action);
    command.add_option("FILE", options.file, "The trace")->required()->type_name("");
    return command;
  };
  add_json_flag(add("summary", "Where the time went, and the bottleneck", summarise_trace),
                options);

  CLI::App& list = add("list", "The transactions, or one byte's way through them", list_trace);
  add_filter_options(list, options);
  adder_for(list)("--limit", options.limit, "COUNT", "Only the first so many");
  adder_for(list)("--follow", options.follow, "OFFSET",
                  "Those that carried this byte of the input");
  add_json_flag(list, options);

  CLI::App& diff = add("diff", "How a second run differs from the first", diff_traces);
  diff.add_option("OTHER", options.other_file, "The second trace")->required()->type_name("");
  add_json_flag(diff, options);

  CLI::App& exporter = add("export", "Convert it for Perfetto or a spreadsheet", export_trace);
  adder_for(exporter)("--format", options.format, "NAME",
                      "perfetto or csv (default: by the name of --out)");
  adder_for(exporter)("--out", options.out, "FILE", "The output (default: standard output)");
  add_filter_options(exporter, options);

  CLI::App& report = add("report", "Make one HTML page of it", report_trace);
  adder_for(report)("--out", options.out, "FILE",
                    "The page (default: the trace's name, with .html)");
  adder_for(report)("--time", options.time, "WINDOW", "Narrow the timeline and the plots to this");
  trace.footer(kTraceExamples);
}

void add_design_commands(CLI::App& app, Actions& actions, Options& options) {
  CLI::App& design = *app.add_subcommand("design", "Make a design for the FPGA");
  design.require_subcommand(0, 1);
  CLI::App& build =
      add_command(design, actions, "build", "Make a design file from Verilog", build_design);
  build.add_option("SOURCE", options.sources, "Verilog and SystemVerilog files")->type_name("");
  const auto add = adder_for(build);
  const auto add_list = list_adder_for(build);
  add("--top", options.top, "NAME", "The top module");
  add("--out", options.out, "FILE", "The design file");
  add_list("-I,--include", options.includes, "FOLDER", "Search here for included files too");
  add_list("-D,--define", options.defines, "NAME[=VALUE]", "Define a macro");
  add_list("-G,--parameter", options.parameters, "NAME=VALUE", "Set a parameter of the top module");
  add("--cipher", options.cipher, "NAME",
      "A datapath's: aes, mars, rc6, serpent or twofish;\nor none (default) to go unverified");
  add("--key-bits", options.key_bits, "LIST", "The keys that it takes (default: 128 for a cipher)");
  add("--rated-clock", options.rated_clock, "RATE", "The fastest core clock (default: 100MHz)");
  add("--name", options.name, "NAME", "What reports call it (default: from --out)");
  add("--description", options.description, "TEXT", "For `rc1000 designs`");
  design.footer(kDesignExamples);
  build.footer(kDesignExamples);
}

// Such as "rc1000 trace list".
std::string name_of(const CLI::App& app) {
  return (app.get_parent() != nullptr ? name_of(*app.get_parent()) + " " : "") + app.get_name();
}

// Says what is wrong with a stray word, without repeating it.
std::string objection_to_a_secret(const CLI::App& app, const std::string& word) {
  if (!word.starts_with('-')) {
    return "a word belongs to no option; a file needs --in, and a password with spaces needs "
           "quotes";
  }
  std::vector<std::string> known;
  for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
  return "an option is unknown here" + platform::suggestion(word.substr(0, word.find('=')), known);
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
  std::vector<std::string> known;
  if (word.starts_with('-')) {
    for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
    const std::string name = word.substr(0, word.find('='));
    const std::string close = platform::suggestion(name, known);
    throw Failure(Exit::kBadInput, "there is no option {} here{}", name,
                  close.empty() ? help : close);
  }
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  if (known.empty()) throw Failure(Exit::kBadInput, "\"{}\" belongs to no option{}", word, help);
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
