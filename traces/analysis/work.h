// The time that devices spent on uploads, processing and downloads, from a trace's records.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "traces/store/trace.h"

namespace rc1000::traces {

// The time that intervals cover, however they overlap. They are added in order of their start.
struct Coverage {
  Picoseconds time = 0;
  Window span{kForever, 0};

  void add(Picoseconds start, Picoseconds end) {
    time += earlier_by(end, std::max(start, span.to));
    span = {std::min(span.from, start), std::max(span.to, end)};
  }
};

struct Activity {
  Coverage coverage;
  std::uint64_t bytes = 0;     // each counted once
  std::uint64_t repeated = 0;  // further bytes, in retries. The times include them
  Picoseconds bus = 0;
  Picoseconds local_bus = 0;
};

// Descriptors, lane runs and kernels.
struct Work {
  Activity upload;
  Activity processing;
  Activity download;
  Coverage any;
};

// Adds each such record of these components, or of all, to the Work that `owner` gives for its own.
void survey_work(const Trace& trace, const std::vector<std::string>& components,
                 const std::function<Work&(std::string_view component)>& owner);

}  // namespace rc1000::traces
