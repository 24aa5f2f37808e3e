#include "sw/stress/replay.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/process_pool.h"
#include "base/quoting.h"
#include "base/secrets.h"
#include "base/text.h"
#include "base/units.h"
#include "platform/machine/program_settings.h"
#include "sw/stress/run.h"
#include "traces/analysis/rerun.h"

namespace rc1000::stress {
namespace {

using platform::Dimension;

Picoseconds time_of_diagnostic(const traces::Trace& trace, const std::string& name,
                               std::uint64_t number) {
  std::vector<std::string> rules;
  std::vector<Picoseconds> times;
  trace
      .where("kind = 'diagnostic' ORDER BY ? AND action != 'error', start_ps, records.id",
             std::uint64_t{name == "diagnostic" ? 1U : 0U})
      .each([&](const traces::Transaction& diagnostic) {
        if (name == "diagnostic" || diagnostic.name == name) times.push_back(diagnostic.start);
        if (std::ranges::count(rules, diagnostic.name) == 0) rules.push_back(diagnostic.name);
      });
  if (rules.empty()) throw bad_input("is not a time, and the run has no diagnostic");
  if (times.empty())
    throw bad_input("names no diagnostic of the run{}", suggestion_or_list(name, rules));
  if (number == 0 || number > times.size())
    throw bad_input("is not among the run's, which are #1 to #{}", times.size());
  return times[number - 1];
}

Picoseconds parse_time_in(const traces::Trace& trace, std::string when) {
  const auto starts_a_number = [&when](std::size_t at) {
    return at < when.size() && std::isdigit(static_cast<unsigned char>(when[at])) != 0;
  };
  if (starts_a_number(0)) {
    const Picoseconds time = parse_quantity(when, Dimension::kTime);
    if (time <= trace.end()) return time;
    throw bad_input("is after the run's end, at {}", format_instant(trace.end()));
  }
  Picoseconds interval = 0;
  if (const std::size_t dash = when.rfind('-');
      dash != std::string::npos && starts_a_number(dash + 1)) {
    interval = parse_quantity(when.substr(dash + 1), Dimension::kTime);
    when.resize(dash);
  }
  std::uint64_t number = 1;
  if (const std::size_t mark = when.find('#'); mark != std::string::npos) {
    number = parse_quantity(when.substr(mark + 1), Dimension::kCount);
    when.resize(mark);
  }
  return earlier_by(time_of_diagnostic(trace, when.empty() ? "diagnostic" : when, number),
                    interval);
}

// A shell opens the input, and also lets the program be a script.
std::vector<std::string> through_a_shell(const std::vector<std::string>& command,
                                         const std::optional<std::string>& input) {
  std::vector<std::string> words = {"/bin/sh", "-c", input ? R"(exec "$@" < "$0")" : R"(exec "$@")",
                                    input.value_or("sh")};
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

std::vector<std::string> under_gdb(const std::vector<std::string>& command, bool has_a_time) {
  if (!is_on_path("gdb")) throw bad_input("--gdb and --break-at need the package gdb");
  std::vector<std::string> words = {"gdb", "-q"};
  for (const char* line :
       {"set breakpoint pending on",
        has_a_time ? "tbreak rc1000_on_break" : "break rc1000_on_finding", "run", "backtrace"}) {
    words.insert(words.end(), {"-ex", line});
  }
  if (has_a_time) words.insert(words.end(), {"-ex", "break rc1000_on_finding"});
  words.emplace_back("--args");
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

bool is_cut_short(const traces::Trace& trace) {
  return trace.about("state") != "finished" && trace.about("state") != "failed";
}

}  // namespace

platform::Settings settings_of(const traces::Trace& trace) {
  platform::Settings settings;
  for (const SettingValue& setting : trace.settings()) {
    if (setting.chosen && affects_simulation(setting.key) && setting.key != "fpga.coverage")
      settings.set(setting.key, setting.value);
  }
  return settings;
}

std::vector<std::string> command_of(const traces::Trace& trace) {
  std::vector<std::string> words = traces::arguments_of(trace);
  if (words.empty()) {
    const std::string count = trace.about("argument_count");
    if (count.empty() || count == "0") return {trace.about("program")};
    throw bad_input(
        "a trace does not hold a program's arguments, which may be secret; give the command again, "
        "as in `rc1000 replay {} -- {} ...`",
        trace.path(), trace.about("program"));
  }
  // Only these commands are recorded without a secret, and none of them names an output.
  const bool is_complete =
      std::ranges::count(std::array{"run", "compare", "bench", "uml"}, words.front()) > 0;
  words.insert(words.begin(), "rc1000");
  if (!is_complete || std::ranges::any_of(words, [](const std::string& word) {
        return word.find(kRedacted) != std::string::npos;
      })) {
    std::ranges::transform(words, words.begin(), shell_word);
    throw bad_input("the trace does not hold all of its command, `{}`; give that again after --",
                    fmt::join(words, " "));
  }
  words.front() = std::filesystem::canonical("/proc/self/exe");
  return words;
}

Picoseconds time_in(const traces::Trace& trace, const char* option, std::string_view when) {
  try {
    return parse_time_in(trace, lowered(trimmed(when)));
  } catch (const Error& reason) {
    throw bad_input("{} {} {}", option, when, reason.what());
  }
}

ReplayResult replay(const traces::Trace& trace, const ReplayRequest& request) {
  const std::vector<std::string> recorded = traces::arguments_of(trace);
  if (!recorded.empty() && recorded.front() == "qemu")
    throw bad_input(
        "a run under QEMU cannot be repeated, because its timing is not simulated; use `rc1000 "
        "uml`");
  if (!recorded.empty() && recorded.front() == "uml" && request.uses_gdb)
    throw bad_input("to debug a guest, give its command to `rc1000 uml --gdb`; every run repeats");
  jobs::check_program(request.command.front(), request.settings);

  const ProcessPool temporary;
  platform::RecordingRequest recording = request.recording;
  const std::string new_trace = recording.trace.value_or(temporary.folder() / "replay.db");
  recording.trace = new_trace;
  std::vector<std::string> command = request.command;
  if (std::filesystem::path(command.front()).filename() == "rc1000") {
    for (const std::string& assignment : jobs::assignments_of(request.settings))
      add_own_option(command, "--set", assignment);
    add_own_option(command, "--trace", new_trace);
    if (recording.wave) add_own_option(command, "--wave", *recording.wave);
  }
  if (request.input || request.uses_gdb) command = through_a_shell(command, request.input);
  if (request.uses_gdb) command = under_gdb(command, request.break_at.has_value());

  for (const char* name : {"RC1000_SET", "RC1000_CONFIG", "RC1000_WAVE"}) unsetenv(name);
  const std::string machine = trace.about("machine");
  setenv(platform::kReplayMachineVariable, machine.empty() ? "1" : machine.c_str(), 1);
  if (request.break_at)
    setenv(platform::kReplayBreakVariable, std::to_string(*request.break_at).c_str(), 1);
  const auto start = jobs::start_of_recording();
  ReplayResult result{jobs::run_program(std::move(command), request.settings, recording)};
  unsetenv(platform::kReplayMachineVariable);
  jobs::drop_unwritten(recording, start);
  if (!recording.trace) return result;

  const traces::Trace again(new_trace);
  result.has_opened_the_machine = true;
  result.end = again.end();
  result.divergence = traces::first_divergence(trace, again, true);
  // A run that was killed, or that gdb has ended, is compared as far as it goes.
  if (const auto& found = result.divergence;
      found && ((is_cut_short(trace) && found->time >= trace.end()) ||
                (request.uses_gdb && is_cut_short(again) &&
                 (!found->b || !found->b->end || found->time >= again.end())))) {
    result.divergence.reset();
  }
  return result;
}

}  // namespace rc1000::stress
