// The parameters of a GPU of NVIDIA's Fermi architecture. Cycles are those of the shader clock.
//
// Cards differ only in Card. The constants belong to the architecture, and docs/gpu-model.md gives
// the source of each.
#pragma once

#include <algorithm>
#include <cstdint>

namespace rc1000::fermi {

using Cycles = double;

// The OpenCL platform that offers the simulated card.
inline constexpr const char* kOpenClPlatformName = "rc1000-vp";

struct Card {
  unsigned multiprocessors = 1;
  unsigned lanes = 32;  // of a multiprocessor
  unsigned double_lanes = 4;
  std::uint64_t clock = 0;             // in hertz
  std::uint64_t memory_bandwidth = 0;  // in bytes a second
  unsigned memory_channels = 1;
  std::uint64_t l2_bytes = 0;

  // Compute capability 2.1, whose schedulers can issue two instructions of a warp together.
  bool issues_pairs() const { return lanes > 32; }
  unsigned special_lanes() const { return issues_pairs() ? 8 : 4; }
};

// A multiprocessor's capacity.
inline constexpr unsigned kMaxWarps = 48;
inline constexpr unsigned kMaxGroups = 8;
inline constexpr unsigned kRegisterFile = 32768;
inline constexpr unsigned kRegisterAllocation = 64;
inline constexpr unsigned kMaxRegisters = 63;  // of a work-item
inline constexpr unsigned kSchedulers = 2;
inline constexpr unsigned kMultiplierLanes = 16;
inline constexpr unsigned kBanks = 32;

inline constexpr Cycles kIssueSlot = 2;
inline constexpr Cycles kWarpIssueInterval = 6;
inline constexpr Cycles kArithmeticLatency = 18;
inline constexpr Cycles kSharedLatency = 26;
inline constexpr Cycles kSharedAtomicLatency = 120;  // for each lane that updates the same word
inline constexpr Cycles kPass = 2;                   // through the load-store unit
inline constexpr Cycles kBranchLatency = 32;
inline constexpr Cycles kBarrierLatency = 40;
inline constexpr Cycles kGroupReplacement = 100;
inline constexpr Cycles kWarpLaunch = 12;

inline constexpr unsigned kLineBytes = 128;
inline constexpr unsigned kSectorBytes = 32;
inline constexpr unsigned kL1Bytes = 16 << 10;
inline constexpr unsigned kL1Ways = 4;
inline constexpr unsigned kL1Misses = 64;  // outstanding at once
inline constexpr unsigned kL2Ways = 16;
inline constexpr unsigned kSlicesInAChannel = 2;
inline constexpr unsigned kChannelInterleave = 256;  // in bytes
inline constexpr unsigned kDramBanks = 16;
inline constexpr unsigned kDramRowBytes = 4096;
inline constexpr Cycles kL1Latency = 45;
inline constexpr Cycles kSectorTransfer = 2;  // through a port or a slice
inline constexpr Cycles kStoreBacklog = 500;  // by which the load-store unit may lead its stores
inline constexpr Cycles kGlobalAtomicInterval = 18;  // between two updates of the same word

// Calibrated together, to the published times in sw/papers/data/gpu.toml.
inline constexpr Cycles kL2Latency = 370;
inline constexpr Cycles kDramLatency = 700;
inline constexpr double kDramEfficiency = 0.89;
inline constexpr double kWriteCost = 1.2;     // in reads
inline constexpr double kRowMissSectors = 8;  // the time to open a row, in transfers of a sector
inline constexpr Cycles kStoreHeader = 4.5;   // at the port
inline constexpr Cycles kStoreAcknowledge = 330;  // for which a barrier and a group's end wait

// A resource that serves requests in order, at a fixed rate.
class Queue {
 public:
  // Returns the time at which the service starts. Calls must be in the order of `now`.
  Cycles reserve(Cycles now, Cycles service) {
    const Cycles start = std::max(now, free_);
    free_ = start + service;
    return start;
  }
  void block_until(Cycles time) { free_ = std::max(free_, time); }
  Cycles free() const { return free_; }

 private:
  Cycles free_ = 0;
};

}  // namespace rc1000::fermi
