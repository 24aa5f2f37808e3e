// The launches of each GPU kernel whose time came from its instructions.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "traces/store/trace.h"

namespace rc1000::traces {

struct KernelTotals {
  std::string name;
  std::string component;  // of the longest launch
  std::uint64_t launches = 0;
  Picoseconds time = 0;
  Picoseconds longest = 0;
  std::string profile;  // of the longest launch, as JSON
};

// In descending order of time. A kernel is left out if none of its launches finished.
std::vector<KernelTotals> kernels_of(const Trace& trace);

}  // namespace rc1000::traces
