// What the timing model counts, for a launch or for one source line.
#pragma once

#include <array>
#include <cstddef>

namespace rc1000::fermi {

// The resources that can limit a launch.
enum Resource : std::size_t {
  kIssue,
  kArithmeticUnits,
  kMultiplierUnits,
  kDoubleUnits,
  kSpecialUnits,
  kLoadStoreUnit,
  kReadPort,  // from the L2 cache to a multiprocessor
  kWritePort,
  kL2Slices,
  kAtomicUnit,
  kDram,
  kResources
};

enum Event : std::size_t {
  kInstructions,  // of warps, after lowering
  kLaneInstructions,
  kBranches,
  kDivergentBranches,
  kSharedAccesses,
  kBankConflicts,  // passes beyond the least possible
  kConstantAccesses,
  kConstantReplays,
  kGlobalAccesses,
  kTransactions,  // of one line each
  kLeastTransactions,
  kPrivateAccesses,
  kDramBytes,
  kStallCycles,  // for which a warp waited for this line's result
  kEvents
};

struct Counters {
  void add(const Counters& other) {
    for (std::size_t i = 0; i < kEvents; ++i) events[i] += other.events[i];
    for (std::size_t i = 0; i < kResources; ++i) busy[i] += other.busy[i];
  }

  std::array<double, kEvents> events{};
  std::array<double, kResources> busy{};  // in cycles, summed over all instances of the resource
};

}  // namespace rc1000::fermi
