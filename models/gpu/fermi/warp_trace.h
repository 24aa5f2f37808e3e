// Records the blocks that a warp executes, and how its accesses map onto banks and cache lines.
#pragma once

#include <cstdint>
#include <vector>

#include "models/gpu/simt/group.h"

namespace rc1000::fermi {

class TraceSet;

class WarpTrace final : public simt::WarpObserver {
 public:
  struct Visit {
    simt::BlockId block;
    std::uint32_t first_access;
    simt::Mask lanes;
    simt::Mask taken;
    std::uint32_t rank;  // of its part of the warp's run; see TraceSet
  };
  struct Access {
    simt::Space space;
    std::uint8_t passes;        // through the load-store unit; one for each line, if it has lines
    std::uint8_t least_passes;  // for this many bytes
    std::uint8_t collisions;    // the most lanes that update one word atomically
    std::uint32_t first_line;
  };
  struct Line {
    std::uint32_t number;  // in device memory, or in the warp's private memory
    std::uint8_t sectors;  // a bit for each
  };

  explicit WarpTrace(TraceSet& set) : set_(&set) {}

  bool enter(simt::BlockId block, simt::Mask lanes) override;
  void access(const simt::Operation& operation, const simt::Row<simt::Address>& addresses,
              simt::Mask lanes) override;
  void leave(simt::Mask taken) override { visits.back().taken = taken; }
  void finish() override { has_finished = true; }

  // Removes the visits of a higher rank. Returns the size of the rest.
  std::uint64_t thin_out(std::uint32_t highest_rank);

  std::vector<Visit> visits;
  std::vector<Access> accesses;
  std::vector<Line> lines;
  std::uint64_t recorded_work = 0;
  bool has_finished = false;

 private:
  TraceSet* set_;
  std::uint64_t barriers_ = 0;
  std::uint64_t work_since_barrier_ = 0;
};

using GroupTrace = std::vector<WarpTrace>;

// The traces of consecutive groups, within a bounded size.
//
// Each warp's run is divided into parts, and each part has a rank. When the traces outgrow their
// capacity, the highest rank to keep is halved, which leaves parts that are spread evenly over the
// run. All warps keep the same parts, so they still meet at the same barriers and share cached
// data.
class TraceSet {
 public:
  // The capacity is in instructions and cache lines.
  TraceSet(const simt::Grid& its_grid, std::uint64_t capacity)
      : grid(its_grid), capacity_(capacity) {}

  // Starts new traces. Ranks that have been dropped stay dropped.
  void reset(std::size_t group_count);
  bool keeps(std::uint32_t rank);

  const simt::Grid& grid;
  std::vector<GroupTrace> groups;
  std::uint64_t size = 0;

 private:
  std::uint64_t capacity_;
  std::uint32_t highest_rank_ = UINT32_MAX;
};

}  // namespace rc1000::fermi
