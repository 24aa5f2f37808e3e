// Chooses the sampling interval of a trace's counters for a job of known size.
#pragma once

#include <cstdint>

#include "platform/settings/settings.h"

namespace rc1000::platform {

// Unless the user has set trace.interval, chooses a power of ten from 1 us to 1 s that divides the
// job into at most about 10,000 samples.
void fit_interval_to_job(Settings& settings, std::uint64_t job_bytes);

}  // namespace rc1000::platform
