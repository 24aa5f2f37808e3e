// `rc1000 replay`: repeats a recorded run, with more recording or under gdb.
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/quoting.h"
#include "base/table.h"
#include "base/units.h"
#include "sw/cli/console.h"
#include "sw/cli/option_groups.h"
#include "sw/cli/result.h"
#include "sw/cli/trace_text.h"
#include "sw/stress/replay.h"
#include "traces/export/json.h"

namespace rc1000::cli {
namespace {

constexpr const char* kReplayExamples = R"(Examples:
  rc1000 run --size 64KiB --set fault.master_abort=10% --trace run.db
  rc1000 replay run.db --wave run.fst --wave-around fault-injected
WHEN is a time, `diagnostic` for the first error, or a rule's name. NAME#2 is that rule's second
diagnostic, and NAME-5us is 5 us before one. The exit status is as for `exec`, and 1 if the run
diverges. A trace does not hold your program's arguments, so give such a command again after --.)";

std::string divergence_text(const traces::Divergence& divergence) {
  if (divergence.a && divergence.b && traces::differ_in_data(*divergence.a, *divergence.b) &&
      divergence.a->end == divergence.b->end) {
    const nlohmann::ordered_json call = traces::details_of(*divergence.b);
    const std::string site =
        call.contains("file") && call["file"].is_string()
            ? fmt::format(" at {}:{}", call["file"].get<std::string>(), call["line"].dump())
            : "";
    return printable(fmt::format("By the end of {}(){}, DMA has moved other data, so an input, the "
                                 "program or the design has changed.",
                                 divergence.b->name, site)) +
           "\n";
  }
  Table table = {transaction_heading()};
  table.front().insert(table.front().begin(), "");
  for (const auto& [label, one] :
       {std::pair("Recorded", divergence.a), {"Replayed", divergence.b}}) {
    std::vector<std::string>& row =
        table.emplace_back(one ? transaction_row(*one) : std::vector<std::string>{"nothing more"});
    row.insert(row.begin(), label);
    row.resize(table.front().size());
  }
  return format_table(std::move(table));
}

class ReplayCommand {
 public:
  explicit ReplayCommand(CLI::App& command) {
    command.add_option("TRACE", file_, "The trace of the run")->required()->type_name("");
    command.add_option("PROGRAM", command_, "The program and its arguments, after --")
        ->type_name("");
    add_option(command, "--break-at", break_at_, "WHEN", "Stop in gdb at this simulated time");
    command.add_flag("--gdb", uses_gdb_, "Run under gdb, and stop at each diagnostic");
    add_option(command, "--input", input_, "FILE", "The program's standard input");
    add_option(command, "--set", assignments_, "KEY=VALUE",
               "Replace a setting of the recorded run");
    recording_.add_to(command);
    add_option(command, "--wave-around", around_, "WHEN", "Only the waveform around this time");
    command.footer(kReplayExamples);
  }

  Exit run() const {
    const traces::Trace trace(file_);
    stress::ReplayRequest request = parse(trace);
    const auto start = jobs::start_of_recording();
    const stress::ReplayResult result = stress::replay(trace, request);
    jobs::drop_unwritten(request.recording, start);
    print_result(how_to_open(request.recording), stderr);
    if (!result.has_opened_the_machine) {
      print_message(fmt::format(
          "error: the replay diverges from {} at its start: the program did not open that machine",
          file_));
      return Exit::kRunFailed;
    }
    if (result.divergence) {
      print_message(fmt::format("error: the replay diverges from {} at {}", file_,
                                format_instant(result.divergence->time)));
      print_result(divergence_text(*result.divergence), stderr);
      return Exit::kRunFailed;
    }
    print_message(fmt::format("the replay matches {}, up to {}", file_,
                              format_instant(std::min(result.end, trace.end()))));
    const auto [status, has_errors] = result.outcome;
    return status == 0 && has_errors ? Exit::kRunFailed : static_cast<Exit>(status);
  }

 private:
  stress::ReplayRequest parse(const traces::Trace& trace) const {
    stress::ReplayRequest request{command_.empty() ? stress::command_of(trace) : command_,
                                  stress::settings_of(trace), recording_.request("replay", {}, {}),
                                  input_, uses_gdb_ || break_at_};
    platform::Settings& settings = request.settings;
    for (const std::string& assignment : assignments_) settings.assign(assignment);
    recording_.apply_to(settings, around_.has_value());
    if (around_) {
      if (!request.recording.wave) throw bad_input("--wave-around needs --wave FILE");
      if (settings.is_set("wave.window") || settings.is_set("wave.trigger"))
        throw bad_input("--wave-around takes the place of --wave-window and --wave-trigger");
      const Picoseconds time = stress::time_in(trace, "--wave-around", *around_);
      settings.set("wave.window",
                   platform::format_window({earlier_by(time, settings.number("wave.before")),
                                            later_by(time, settings.number("wave.after"))}));
    }
    if (break_at_) request.break_at = stress::time_in(trace, "--break-at", *break_at_);
    if (input_) check_readable_file("--input", *input_);
    FileClaims files = SettingOptions().files(settings);
    files.read("the trace to replay", file_);
    files.read("the program", request.command.front());
    files.read("--input", input_);
    recording_.claim(files);
    return request;
  }

  std::string file_;
  std::vector<std::string> command_;
  std::vector<std::string> assignments_;
  RecordingOptions recording_;
  OptionalText break_at_;
  OptionalText around_;
  OptionalText input_;
  bool uses_gdb_ = false;
};

const Registration kReplayCommand(17, [](Commands& commands) {
  commands.add<ReplayCommand>("replay", "Repeat a recorded run exactly, with a waveform or in gdb");
});

}  // namespace
}  // namespace rc1000::cli
