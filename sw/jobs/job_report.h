// The result of a job, for people and for scripts (docs/cli.md).
#pragma once

#include <algorithm>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.h"
#include "sw/cli/console.h"
#include "sw/cli/device_names.h"
#include "sw/cli/options.h"
#include "sw/fastaes/job.h"

namespace rc1000::cli {

struct JobReport {
  struct Entry {
    DeviceName device;
    std::string model;
    std::string fidelity;
    fastaes::Result result;
    std::optional<double> bare_core_seconds;  // of a datapath whose key changes
  };

  // The entries are shares of one job.
  struct Split {
    std::uint64_t bytes = 0;
    rc1000_time total = 0;
  };

  bool is_right() const { return std::ranges::none_of(diagnostics, is_error); }

  std::vector<Entry> entries;  // at least one
  std::optional<Split> split;
  std::size_t key_bits = 0;
  std::uint64_t blocks_per_key = 0;  // 0 if the key does not change
  rc1000_time simulated = 0;
  double wall_seconds = 0;
  std::vector<Diagnostic> diagnostics;
  std::string how_to_open;  // the recordings
};

inline double in_seconds(rc1000_time time) {
  return static_cast<double>(time) / static_cast<double>(RC1000_S);
}

// Lanes need not run together, so the FPGA's own rate comes from the one that worked longest.
rc1000_time time_without_transfers(const fastaes::Result& result);

// How the output stands against the reference, in a word or two.
std::string verdict_on(const fastaes::Result& result);

// A column for each device.
Table table_of(const JobReport& report);

std::string to_text(const JobReport& report);
nlohmann::ordered_json to_json(const JobReport& report);

}  // namespace rc1000::cli
