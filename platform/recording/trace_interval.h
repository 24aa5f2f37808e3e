// How large the files of a job on the FPGA will be. Good to a factor of two or so for the shipped
// design, which is enough to warn of gigabytes.
#pragma once

#include <cstdint>

#include "platform/settings/settings.h"
#include "traces/recorder/recorder.h"

namespace rc1000::platform {

// What a short run of a lane adds, with its commands and transfers. A trace and an FST are alike.
inline constexpr double kBytesPerShortRun = 25e3;

// Unless trace.interval is set, gives the job some thousands of samples, of at least 1 us.
void fit_interval_to_job(Settings& settings, std::uint64_t job_bytes);

// The size that each file will reach.
double expected_bytes(const traces::TraceWriter& trace, const Settings& settings,
                      std::uint64_t job_bytes);
double expected_bytes(const traces::Waveform& waveform, const Settings& settings,
                      std::uint64_t job_bytes);

}  // namespace rc1000::platform
