// Records the blocks that a warp executes, and how its accesses map onto banks and cache lines.
#pragma once

#include <cstdint>
#include <vector>

#include "models/gpu/simt/group.h"

namespace rc1000::fermi {

class WarpTrace final : public simt::WarpObserver {
 public:
  struct Visit {
    simt::BlockId block;
    std::uint32_t first_access;
    simt::Mask lanes;
    simt::Mask taken;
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

  // Recording stops at about `capacity` instructions and lines.
  WarpTrace(const simt::Grid& grid, std::uint64_t capacity) : grid_(grid), capacity_(capacity) {}

  bool enter(simt::BlockId block, simt::Mask lanes) override;
  void access(const simt::Operation& operation, const simt::Row<simt::Address>& addresses,
              simt::Mask lanes) override;
  void leave(simt::Mask taken) override { visits.back().taken = taken; }
  void finish(std::uint64_t steps) override { executed_steps = steps; }

  std::vector<Visit> visits;
  std::vector<Access> accesses;
  std::vector<Line> lines;
  std::uint64_t recorded_steps = 0;
  std::uint64_t executed_steps = 0;

 private:
  const simt::Grid& grid_;
  std::uint64_t capacity_;
};

using GroupTrace = std::vector<WarpTrace>;

}  // namespace rc1000::fermi
