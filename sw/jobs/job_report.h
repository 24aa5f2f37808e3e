// The result of a job, as text and as JSON (docs/cli.md).
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/diagnostics.h"
#include "base/table.h"
#include "sw/fastaes/device.h"
#include "sw/fastaes/job.h"
#include "sw/jobs/crossover.h"

namespace rc1000::jobs {

struct JobReport {
  // A comparison of an output with a file, or with the other device's output.
  struct Check {
    std::string reference;
    std::optional<std::uint64_t> first_mismatch;
  };
  struct Entry {
    fastaes::Kind device;
    std::string model;
    std::string fidelity;
    fastaes::Result result;
    std::optional<double> bare_core_seconds;  // datapath alone; only with blocks_per_key
    std::optional<Check> check;
  };

  // The totals, when the entries are shares of one job that was split among the devices.
  struct Split {
    std::uint64_t bytes = 0;
    rc1000_time total = 0;
  };

  // The further results of a frame through a bus design.
  struct Stream {
    std::uint64_t bytes_out = 0;
    std::uint64_t frames = 0;  // out
    std::uint64_t cycles = 0;  // as in rc1000_board_times
    std::string limit;         // the resource that was busy for longest
    std::string reason;        // the same, as the end of a sentence
  };

  struct Kernel {
    std::string name;
    std::string compiler;
    std::string profile;  // as JSON; empty if there was no launch
  };

  bool succeeded() const { return std::ranges::none_of(diagnostics, is_error); }

  std::vector<Entry> entries;  // at least one
  std::optional<Split> split;
  std::optional<Stream> stream;
  std::optional<Kernel> kernel;
  std::optional<Crossover> crossover;
  std::size_t key_bits = 0;
  std::uint64_t blocks_per_key = 0;  // 0 if the key does not change
  rc1000_time simulated = 0;
  double wall_seconds = 0;
  std::vector<Diagnostic> diagnostics;
  // The file names that the diagnostics point to, since the report outlives its machine.
  std::shared_ptr<const std::set<std::string>> source_files;
};

inline double in_seconds(rc1000_time time) {
  return static_cast<double>(time) / static_cast<double>(RC1000_S);
}

// Returns the processing time. The FPGA's lanes (parallel cipher cores) may run at different times,
// so its time is that of the lane that was busy longest.
rc1000_time time_without_transfers(const fastaes::Result& result);

// The result of comparing the output with the reference, for a table cell.
std::string verification_text(const fastaes::Result& result);

// A column for each device.
Table table_of(const JobReport& report);

std::string to_text(const JobReport& report);
nlohmann::ordered_json to_json(const JobReport& report);

}  // namespace rc1000::jobs
