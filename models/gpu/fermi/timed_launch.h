// Executes a launch, and finds its time.
//
// Every work-group is executed, but a large grid is timed only in samples: a few runs of
// consecutive groups, spread over the grid. The other groups take time in proportion to their work.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "models/gpu/fermi/card.h"
#include "models/gpu/fermi/counters.h"
#include "models/gpu/simt/group.h"

namespace rc1000::fermi {

struct Occupancy {
  unsigned groups = 0;  // resident on a multiprocessor
  const char* limit = "";
  unsigned registers = 0;  // of a work-item
  unsigned spilled_registers = 0;
};

struct LaunchTiming {
  struct Line {
    simt::Location location;
    Counters counters;
  };

  Cycles cycles = 0;
  Occupancy occupancy;
  std::uint64_t timed_groups = 0;
  std::vector<Line> lines;  // scaled to the whole grid
};

struct TimedLaunch {
  LaunchTiming timing;  // only the groups before the halt, if there was one
  bool has_halted = false;
  bool is_idempotent = false;  // an immediate repetition would change nothing
  std::vector<simt::KernelViolation> violations;
  std::string printed;
};

struct RunOptions {
  std::size_t threads = 1;
  std::function<void()> tick;  // called regularly

  // Only the first groups are executed, and the others are taken to be like them.
  std::uint64_t executed_groups = UINT64_MAX;
};

TimedLaunch run_launch(const Card& card, const simt::Grid& grid, const RunOptions& options);

}  // namespace rc1000::fermi
