// Runs the same counter-mode job on one or more devices at the same time. A bus design gets a frame
// instead (stream_job.h), and the GPU may run a user's kernel (kernel_job.h).
#pragma once

#include <optional>

#include "base/input.h"
#include "base/observer.h"
#include "base/output.h"
#include "sw/fastaes/job.h"
#include "sw/jobs/job_report.h"
#include "sw/jobs/machine_run.h"

namespace rc1000::jobs {

struct JobRequest {
  MachineRequest machine;
  fastaes::Job cipher;        // its key, first counter and blocks per key
  Input* expected = nullptr;  // what every device's output must equal
};

inline constexpr const char* kExpectedFile = "the expected file";

// Throws Error if the design or a device lacks the cipher or the key size.
void check_job(const JobRequest& request);

// The first device's output goes to `output`, which may be null. The other outputs are only
// verified. Returns nothing if the simulated machine has failed.
std::optional<JobReport> run_job(const JobRequest& request, Input& input, Output* output,
                                 Observer& observer);

}  // namespace rc1000::jobs
