// How a command ends: its result is printed, and its files take their places.
#pragma once

#include <initializer_list>
#include <nlohmann/json_fwd.hpp>

#include "sw/cli/job_report.h"
#include "sw/cli/output.h"

namespace rc1000::cli {

using Outputs = std::initializer_list<Output*>;  // null ones are passed over

// Throws if --json is given, and one of these is standard output.
void refuse_json_beside(const Options& options, Outputs outputs);

// Prints the result in the form that was asked for. The files take their places last of all, so
// that a command which fails in any way has changed none.
void deliver(const Options& options, const nlohmann::ordered_json& json, const std::string& text,
             Outputs outputs, bool keeps_files = true);

// The same for a job. Only one that was right has the remark, and keeps its files.
Exit finalise(const JobReport& report, const Options& options, Outputs outputs,
              const std::string& remark = {});

}  // namespace rc1000::cli
