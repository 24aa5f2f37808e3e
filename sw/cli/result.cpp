#include "sw/cli/result.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/quoting.h"
#include "platform/machine/program_settings.h"
#include "sw/cli/console.h"
#include "traces/wave/gtkwave_layout.h"

namespace rc1000::cli {
namespace {

const Output* standard_output_among(Outputs outputs) {
  for (const Output* output : outputs) {
    if (output != nullptr && output->is_standard_output()) return output;
  }
  return nullptr;
}

// Quotes a path for the shell. A leading "-" gets "./", so that it is not read as an option.
std::string as_argument(const std::string& path) {
  return printable(shell_word(path.starts_with('-') ? "./" + path : path));
}

}  // namespace

void check_stdout_is_free(bool as_json, Outputs outputs) {
  const Output* output = standard_output_among(outputs);
  if (!as_json || output == nullptr) return;
  throw bad_input("--json and {0} both need standard output; give {0} a file", output->label());
}

void print_and_commit(bool as_json, const nlohmann::ordered_json& json, const std::string& text,
                      Outputs outputs, bool keeps_files) {
  for (Output* output : outputs) {
    if (keeps_files && output != nullptr) output->finish();
  }
  try {
    if (as_json) {
      print_json(json);
    } else {
      print_result(text, standard_output_among(outputs) != nullptr ? stderr : stdout);
    }
  } catch (const Error& error) {
    // SIGPIPE ends the program silently, so with files to commit a closed pipe is ignored.
    if (!is_closed_pipe(error) || std::ranges::all_of(outputs, std::logical_not())) throw;
  }
  for (Output* output : outputs) {
    if (keeps_files && output != nullptr) output->commit();
  }
}

Exit finish_job(const std::optional<jobs::JobReport>& report, bool as_json,
                const platform::RecordingRequest& recording, Outputs outputs,
                const std::string& remark) {
  if (!report) return Exit::kRunFailed;
  const bool succeeded = report->succeeded();
  print_and_commit(as_json, jobs::to_json(*report),
                   jobs::to_text(*report) + (succeeded ? remark : "") + how_to_open(recording),
                   outputs, succeeded);
  return succeeded ? Exit::kSuccess : Exit::kRunFailed;
}

std::string how_to_open(const platform::RecordingRequest& recording) {
  // `replay` prints this itself, and may have named a temporary trace.
  if (std::getenv(platform::kReplayMachineVariable) != nullptr) return {};
  std::string text;
  if (recording.trace) {
    text += fmt::format("To read the trace:    {} trace summary {}\n",
                        as_argument(program_invocation_name), as_argument(*recording.trace));
  }
  if (recording.wave)
    text +=
        "To see the waveform:  gtkwave " + as_argument(traces::layout_path(*recording.wave)) + "\n";
  return text;
}

}  // namespace rc1000::cli
