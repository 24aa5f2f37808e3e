// One seeded job of a paper's, on a machine of its own.
#pragma once

#include <string>

#include "platform/settings/settings.h"
#include "sw/fastaes/job.h"

namespace rc1000::cli {

struct WorkloadTimes {
  rc1000_time total = 0;
  rc1000_time processing = 0;
  rc1000_time without_transfers = 0;
  transfer_times transfers{};
  std::size_t lanes = 0;  // only the FPGA has these
  rc1000_time first_lane = 0;
};

// Throws Failure unless the output is right. Where a process can have only one machine, the job
// runs in a child process.
WorkloadTimes run_workload(const std::string& device, const platform::Settings& settings,
                           std::uint64_t bytes);

}  // namespace rc1000::cli
