// The plan of a parameter sweep. An axis is a varied parameter with its list of values. A point is
// one combination of values, one from each axis, and runs as one job.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "platform/settings/settings.h"
#include "sw/fastaes/device.h"

namespace rc1000::explore {

inline constexpr std::size_t kMaxPoints = 10'000;
inline constexpr const char* kBlocksPerKey = "blocks_per_key";

// The parameters that can be varied in addition to the settings.
inline constexpr const char* kShortKeys[] = {kBlocksPerKey, "design", "device", "fidelity", "size"};

// Expands "design" and "fidelity" to the full names of their settings. Returns any other name
// unchanged.
std::string setting_behind(const std::string& key);

struct Axis {
  struct Value {
    std::string text;  // in its usual spelling
    std::optional<double> number;
  };

  std::string key;  // as typed: a setting, design, fidelity, size, device or kBlocksPerKey
  std::vector<Value> values;
};

struct Point {
  std::vector<std::size_t> choices;  // a value's index for each axis
  fastaes::Kind device;
  std::string model;
  std::uint64_t bytes = 0;
  std::uint64_t blocks_per_key = 0;  // 0 if the cipher key does not change
  std::string design;  // its name or absolute path; empty unless the device is the FPGA
  bool overclocks_pci = false;
  // From SweepRequest::run_arguments.
  std::vector<std::string> arguments;
};

struct SweepPlan {
  std::vector<Axis> axes;
  std::vector<Point> points;    // the last axis changes fastest
  std::string fixed;            // the options that all points share, as text
  std::size_t inputs_hash = 0;  // a sweep resumes only if it is unchanged
};

struct SweepRequest {
  std::vector<Axis> axes;  // at least one, with different keys

  // The values for every point, unless an axis overrides them.
  platform::Settings settings;
  fastaes::Kind device = fastaes::Kind::kFpga;
  std::uint64_t bytes = 0;
  std::uint64_t blocks_per_key = 0;

  std::string inputs_text;  // the contents of the files that they name, other than designs
  // Returns the arguments of the process that runs a point. Their paths must be absolute.
  std::function<std::vector<std::string>(const Point&, const platform::Settings&)> run_arguments;
};

// Throws Error for a bad request, before any point has run.
SweepPlan plan_sweep(const SweepRequest& request);

// Returns the varied parameters that belong to a device that no point uses, each with that device.
std::vector<std::pair<std::string, fastaes::Kind>> unused_axes(const SweepPlan& plan);

}  // namespace rc1000::explore
