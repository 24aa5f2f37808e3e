// What a sweep varies, and the points that this makes. Whatever is wrong is thrown as bad input,
// before any point has run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sw/cli/options.h"

namespace rc1000::cli {

inline constexpr std::size_t kMostPoints = 10'000;
inline constexpr const char* kBlocksPerKey = "blocks_per_key";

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
  std::string device;
  std::string model;
  std::uint64_t bytes = 0;
  std::uint64_t blocks_per_key = 0;  // 0 if the key does not change
  std::string design;  // its name or absolute path; empty unless the device is the FPGA
  bool overclocks_pci = false;
  // Those of `rc1000 run`. They hold every setting, and name no file but the design.
  std::vector<std::string> arguments;
};

struct SweepPlan {
  std::vector<Axis> axes;
  std::vector<Point> points;  // the last axis changes fastest
  std::string fixed;          // the options that all points share, for people
};

SweepPlan plan_sweep(const Options& options);

}  // namespace rc1000::cli
