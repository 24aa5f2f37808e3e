// The benchmark of the RC1000 paper. Each device encrypts and decrypts repeatedly, and the FPGA
// does so at each of several core clocks.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/observer.h"
#include "sw/jobs/job_report.h"
#include "sw/jobs/machine_run.h"

namespace rc1000::jobs {

inline constexpr std::uint64_t kMaxBenchmarkBytes = std::uint64_t{256}
                                                    << 20;  // the data is held in memory

struct BenchmarkRequest {
  MachineRequest machine;
  std::uint64_t bytes = 0;  // of each job, from 1 to kMaxBenchmarkBytes
  std::uint64_t repeats = 1;
  std::vector<std::uint64_t> clocks_hz;  // at least one
};

// The jobs of one device at one clock.
struct Series {
  std::size_t device;
  std::uint64_t clock_hz;
  std::size_t first_entry;  // in the report
  std::size_t jobs = 0;
};

struct BenchmarkResult {
  std::uint64_t bytes;
  std::uint64_t repeats;
  JobReport report;
  std::vector<Series> series;
};

// Returns nothing if the simulated machine has failed.
std::optional<BenchmarkResult> run_benchmark(const BenchmarkRequest& request, Observer& observer);

std::string benchmark_text(const BenchmarkResult& result);
nlohmann::ordered_json benchmark_json(const BenchmarkResult& result);

}  // namespace rc1000::jobs
