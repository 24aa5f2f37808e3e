// Executes one work-group at a time: its warps, its shared memory and its barriers.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "models/gpu/simt/effects.h"
#include "models/gpu/simt/launch.h"
#include "models/gpu/simt/races.h"
#include "models/gpu/simt/warp.h"

namespace rc1000::simt {

// Sees what a warp executes, for the timing model.
class WarpObserver {
 public:
  virtual ~WarpObserver() = default;

  // Returns false to see nothing of this block.
  virtual bool enter(BlockId block, Mask lanes) = 0;
  // Called before each load, store and atomic operation.
  virtual void access(const Operation& operation, const Row<Address>& addresses, Mask lanes) = 0;
  // `taken` has the lanes that take the block's branch.
  virtual void leave(Mask taken) = 0;
  virtual void finish() = 0;
};

struct Limits {
  // A kernel is endless if it executes this many warp instructions and no work-group finishes.
  std::uint64_t instructions = 0;
  // Rules that are checked, but do not end the launch. An access out of bounds then reads zeros.
  std::vector<Rule> tolerated;
  bool detects_races = true;
};

// What all of a launch's groups have in common.
struct Grid {
  const Kernel& kernel;
  const Launch& launch;
  const AddressSpace& space;
  const Limits& limits;
};

class Group {
 public:
  Group(const Grid& grid, Effects& effects);
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;

  // Begins the group with this index in the grid. `observer_of` takes a warp's number.
  void start(std::uint64_t index, const std::function<WarpObserver*(unsigned)>& observer_of = {});
  // Gives each warp one turn. Returns true if the group has finished. Throws Halt.
  bool advance();
  [[noreturn]] void report_endless();

  // ---- For instructions

  const Grid& grid() const { return grid_; }
  Effects& effects() const { return effects_; }
  RaceDetector& races() { return races_; }
  // The first byte of a region. In private memory it is lane 0's.
  std::uint8_t* start_of(const Region& region, const Warp& warp) {
    if (region.space == Space::kShared) return shared_.data() + region.offset;
    return region.space == Space::kPrivate ? warp.private_memory + region.offset : region.data;
  }
  // As in "work-item (3, 7)". `item` is its index in the group.
  std::string name_of(unsigned item) const;
  // Throws Halt unless the rule is tolerated. A rule is reported once for each line.
  void report(Rule rule, const Location& location, const std::function<std::string()>& message);

 private:
  enum class State { kRunning, kAtBarrier, kFinished };

  Size local_id_of(unsigned item) const;
  std::uint64_t constant_value(const Value& value, unsigned item) const;
  State run(Warp& warp);
  void run_observed(const Block& block, Warp& warp);
  void arrive(const Block& block, const Warp& warp);
  void release_barrier();

  Grid grid_;
  Effects& effects_;
  std::uint64_t index_ = 0;
  Size id_{};
  std::vector<Warp> warps_;
  std::vector<State> states_;
  std::vector<const Value*> group_ids_;
  std::vector<std::uint8_t> shared_;
  std::vector<std::uint8_t> private_;
  RaceDetector races_;
};

}  // namespace rc1000::simt
