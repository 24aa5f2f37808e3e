// One seeded job of a paper's, on a machine of its own.
#pragma once

#include <string>

#include "platform/settings/settings.h"
#include "sw/fastaes/job.h"

namespace rc1000::cli {

// Throws Failure unless it is right.
fastaes::Result run_workload(const std::string& device, const platform::Settings& settings,
                             std::uint64_t bytes);

}  // namespace rc1000::cli
