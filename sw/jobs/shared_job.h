// Shares one AES job among several devices, in proportion to their speeds.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/input.h"
#include "base/observer.h"
#include "sw/fastaes/job.h"
#include "sw/jobs/job_report.h"
#include "sw/jobs/machine_run.h"

namespace rc1000::jobs {

inline constexpr const char* kReasonForBackup =
    "because a wrong password cannot be detected; delete it once you have checked the result";

// Returns the password. It is called only after the request has been checked, since it may prompt.
using PasswordSource = std::function<std::string()>;

// Throws Error if the design lacks AES, or if the recording would expose a password's key.
void check_shared_job(const MachineRequest& machine);

// `job` has the key, the counter and the writer. Returns nothing if the simulated machine has
// failed.
std::optional<JobReport> run_shared_job(const MachineRequest& machine, fastaes::Job job,
                                        Input& input, Observer& observer);

}  // namespace rc1000::jobs
