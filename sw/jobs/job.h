// Runs the same counter-mode job on one or more devices at the same time. A bus design gets a frame
// instead (stream_job.h), and the GPU may run a user's kernel (kernel_job.h).
#pragma once

#include <optional>

#include "base/input.h"
#include "base/observer.h"
#include "base/output.h"
#include "sw/jobs/job_report.h"
#include "sw/jobs/job_request.h"

namespace rc1000::jobs {

// Throws Error if the design or a device lacks the cipher or the key size.
void check_job(const JobRequest& request);

// The first device's output goes to `output`, which may be null. The other outputs are only
// verified. Returns nothing if the simulated machine has failed.
std::optional<JobReport> run_job(const JobRequest& request, Input& input, Output* output,
                                 Observer& observer);

}  // namespace rc1000::jobs
