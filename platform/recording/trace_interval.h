// Chooses the sampling interval of a trace's counters for a job of known size.
#pragma once

#include <cstdint>

#include "platform/settings/settings.h"

namespace rc1000::platform {

// Unless trace.interval is set, gives the job some thousands of samples, of at least 1 us.
void fit_interval_to_job(Settings& settings, std::uint64_t job_bytes);

}  // namespace rc1000::platform
