// `rc1000 replay`: repeats the run of a trace, and compares the two. Every function throws Error.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sw/jobs/program_run.h"
#include "traces/analysis/diff.h"

namespace rc1000::stress {

// The settings that were chosen for the recorded run, without those of its recordings.
platform::Settings settings_of(const traces::Trace& trace);

// The recorded command, if the trace has all of it.
std::vector<std::string> command_of(const traces::Trace& trace);

// `when` is a time, or DIAGNOSTIC[#NUMBER][-INTERVAL]. DIAGNOSTIC is a rule's name, or "diagnostic"
// for the first error or else the first warning. `option` is for messages.
Picoseconds time_in(const traces::Trace& trace, const char* option, std::string_view when);

struct ReplayRequest {
  std::vector<std::string> command;
  platform::Settings settings;
  platform::RecordingRequest recording;
  std::optional<std::string> input;
  bool uses_gdb = false;
  std::optional<Picoseconds> break_at;  // without it, gdb stops at each diagnostic
};

struct ReplayResult {
  jobs::ProgramOutcome outcome;
  bool has_opened_the_machine = false;
  Picoseconds end = 0;
  std::optional<traces::Divergence> divergence;
};

// Changes this process's environment.
ReplayResult replay(const traces::Trace& trace, const ReplayRequest& request);

}  // namespace rc1000::stress
