// What a series of work-groups has done outside its own shared and private memory.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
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

// The work of the groups that have finished.
struct Workload {
  struct Group {
    std::uint64_t index = 0;
    std::uint64_t work = 0;
    std::uint64_t longest_warp = 0;
  };

  void add(const Group& group) {
    total += group.work;
    least = std::min(least, group.work);
    most = std::max(most, group.work);
    note_late(group);
  }
  void add(const Workload& other) {
    total += other.total;
    least = std::min(least, other.least);
    most = std::max(most, other.most);
    for (const auto& [length, group] : other.latest) note_late(group);
  }

  std::uint64_t total = 0;
  std::uint64_t least = UINT64_MAX;
  std::uint64_t most = 0;
  // The last group for each length of its longest warp, rounded to five bits. One of them ends
  // last.
  std::map<std::uint64_t, Group> latest;

 private:
  void note_late(const Group& group) {
    const int dropped = std::max<int>(std::bit_width(group.longest_warp), 5) - 5;
    Group& known = latest[group.longest_warp >> dropped << dropped];
    if (group.index >= known.index) known = group;
  }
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
  Workload workload;
  std::string printed;
  std::vector<KernelViolation> violations;

  // A warp that has no observer gets one from `observe_long_warp` when its work exceeds
  // `long_warp`.
  std::uint64_t long_warp = UINT64_MAX;
  std::function<WarpObserver*()> observe_long_warp;

  // Speculative groups run in parallel with earlier ones, so their stores to global memory wait
  // here.
  bool is_speculative = false;
  std::vector<Store> pending;
};

// Thrown to end a launch after a violation, or to abandon a speculation. Executor catches it.
struct Halt {};

}  // namespace rc1000::simt
