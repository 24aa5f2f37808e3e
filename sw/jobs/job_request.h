// What every kind of job is given.
#pragma once

#include "base/input.h"
#include "sw/fastaes/job.h"
#include "sw/jobs/machine_run.h"

namespace rc1000::jobs {

struct JobRequest {
  MachineRequest machine;
  fastaes::Job cipher;        // its key, first counter and blocks per key
  Input* expected = nullptr;  // what every device's output must equal
};

inline constexpr const char* kExpectedFile = "the expected file";

}  // namespace rc1000::jobs
