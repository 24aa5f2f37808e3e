// Runs one job with pseudo-random data, on a newly built simulated machine.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/observer.h"
#include "platform/settings/settings.h"
#include "sw/fastaes/device.h"

namespace rc1000::papers {

// What the experiments run with.
struct Setup {
  platform::Settings settings;
  // Returns the arguments that repeat a job, for the message after an injected fault.
  std::function<std::vector<std::string>(fastaes::Kind device, std::uint64_t bytes)> run_arguments;
  Observer& observer;
};

struct WorkloadTimes {
  rc1000_time total = 0;
  rc1000_time processing = 0;
  rc1000_time without_transfers = 0;
  transfer_times transfers{};
  std::size_t lanes = 0;  // the FPGA's parallel cipher cores; 0 for other devices
  rc1000_time first_lane = 0;
};

// Throws Error unless the output is right. Where a process can have only one machine, the job
// runs in a child process.
WorkloadTimes run_workload(const Setup& setup, fastaes::Kind device,
                           const platform::Settings& settings, std::uint64_t bytes);

}  // namespace rc1000::papers
