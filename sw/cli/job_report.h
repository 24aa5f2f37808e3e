// The result of `run` or `compare`, for people and for scripts (docs/cli.md).
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "sw/cli/options.h"
#include "sw/fastaes/job.h"
#include "traces/diagnostics.h"

namespace rc1000::cli {

struct JobReport {
  struct Entry {
    DeviceName device;
    std::string model;
    std::string fidelity;
    fastaes::Result result;
  };

  std::vector<Entry> entries;  // at least one
  std::size_t key_bits = 0;
  rc1000_time simulated = 0;
  double wall_seconds = 0;
  std::vector<Diagnostic> diagnostics;
};

std::string to_text(const JobReport& report);
nlohmann::ordered_json to_json(const JobReport& report);

}  // namespace rc1000::cli
