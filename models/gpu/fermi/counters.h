// What the timing model counts, for a launch or for one source line.
#pragma once

#include <array>
#include <cstddef>

#include "models/gpu/fermi/card.h"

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

// The mean time for which an instance of the resource is busy, in a launch of this many groups.
inline Cycles busy_cycles(const Counters& total, Resource resource, const Card& card,
                          std::uint64_t groups) {
  std::uint64_t instances = std::min<std::uint64_t>(card.multiprocessors, groups);
  if (resource == kIssue) instances *= kSchedulers;
  if (resource == kL2Slices || resource == kAtomicUnit)
    instances = card.memory_channels * kSlicesInAChannel;
  if (resource == kDram) instances = card.memory_channels;
  return total.busy[resource] / static_cast<double>(instances);
}

}  // namespace rc1000::fermi
