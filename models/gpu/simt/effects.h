// What a series of work-groups has done outside its own shared and private memory.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/rules.h"
#include "models/gpu/simt/warp.h"

namespace rc1000::simt {

struct KernelViolation {
  Rule rule;
  Location location;
  std::string message;
};

// Offsets in a region, from the lowest that was accessed to just after the highest.
struct Extent {
  std::uint32_t start = UINT32_MAX;
  std::uint32_t end = 0;

  void include(const Extent& other) {
    start = std::min(start, other.start);
    end = std::max(end, other.end);
  }
  bool overlaps(const Extent& other) const { return start < other.end && other.start < end; }
};

struct Effects {
  struct Footprint {
    Extent read;
    Extent written;
  };
  // Up to four bytes for each lane.
  struct Store {
    Row<std::uint32_t> offsets;
    Row<std::uint32_t> values;
    std::uint8_t* base;
    Mask lanes;
    unsigned bytes;
  };

  std::vector<Footprint> footprints;  // by region, for global memory
  std::uint64_t steps = 0;            // executed by all warps
  std::uint64_t least_group_steps = UINT64_MAX;
  std::uint64_t most_group_steps = 0;
  std::string printed;
  std::vector<KernelViolation> violations;

  // Speculative groups run in parallel with earlier ones, so their stores to global memory wait
  // here.
  bool is_speculative = false;
  std::vector<Store> pending;
};

// Thrown to end a launch after a violation, or to abandon a speculation. Executor catches it.
struct Halt {};

}  // namespace rc1000::simt
