// Prints a command's result, and commits its output files (gives them their final names).
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "base/output.h"
#include "platform/recording/recording_request.h"
#include "sw/cli/exit_status.h"
#include "sw/jobs/job_report.h"

namespace rc1000::cli {

using Outputs = std::initializer_list<Output*>;  // null entries are ignored

// Throws if --json is given, and one of the outputs is standard output.
void check_stdout_is_free(bool as_json, Outputs outputs);

// Prints `json` or `text`. The files are committed last, so a command that fails in any way has
// changed none.
void print_and_commit(bool as_json, const nlohmann::ordered_json& json, const std::string& text,
                      Outputs outputs, bool keeps_files = true);

// Like print_and_commit(), for a job. `report` is empty if the simulated machine has failed. The
// remark is printed, and the files are kept, only if the job succeeded.
Exit finish_job(const std::optional<jobs::JobReport>& report, bool as_json,
                const platform::RecordingRequest& recording, Outputs outputs,
                const std::string& remark = {});

// For each recording, a line with the command that opens it.
std::string how_to_open(const platform::RecordingRequest& recording);

}  // namespace rc1000::cli
