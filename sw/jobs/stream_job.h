// Sends a file through a bus design's streams, as one frame.
#pragma once

#include <optional>

#include "base/input.h"
#include "base/observer.h"
#include "base/output.h"
#include "sw/jobs/job_report.h"
#include "sw/jobs/machine_run.h"

namespace rc1000::jobs {

// Throws Error unless the design has one stream each way, and runs alone on one card.
void check_stream_job(const MachineRequest& machine);

// `output` may be null. Returns nothing if the simulated machine has failed.
std::optional<JobReport> run_stream_job(const MachineRequest& machine, Input& input, Output* output,
                                        Observer& observer);

}  // namespace rc1000::jobs
