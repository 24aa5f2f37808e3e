// Runs a user's kernel on the GPU, and the same input through the FPGA's design if it is among the
// devices. The input and the GPU's output are held in memory.
#pragma once

#include "base/output.h"
#include "sw/jobs/job_request.h"

namespace rc1000::jobs {

void check_kernel_job(const JobRequest& request);

// As run_job(). With both devices, the report has the size at which the faster one changes.
std::optional<JobReport> run_kernel_job(const JobRequest& request, Input& input, Output* output,
                                        Observer& observer);

}  // namespace rc1000::jobs
