// Detects races in a work-group's shared memory: two warps access the same bytes with no barrier
// between them, and one writes. A warp's own lanes run in lock-step, so they cannot race.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "models/gpu/simt/kernel.h"

namespace rc1000::simt {

class RaceDetector {
 public:
  struct Access {
    const Step* step = nullptr;
    std::uint16_t item = 0;  // in the group
    Role role = Role::kLoad;
  };

  RaceDetector(std::uint32_t shared_bytes, std::uint32_t granule)
      : granule_bits_(std::countr_zero(granule)), cells_(shared_bytes / granule + 1) {}

  // Call it when a group starts and after each barrier. Nothing is checked unless `may_write`.
  void start_interval(bool may_write) {
    ++interval_;
    is_active_ = may_write;
  }
  bool is_active() const { return is_active_; }

  // Returns an earlier access that races with this one.
  std::optional<Access> check(const Access& access, std::uint32_t offset, unsigned bytes) {
    // Accesses under a lock are ordered without a barrier, and locks are not tracked.
    if (access.step->can_lock) is_active_ = false;
    if (!is_active_) return std::nullopt;
    for (std::uint32_t i = offset >> granule_bits_; i << granule_bits_ < offset + bytes; ++i) {
      Cell& cell = cells_[i];
      if (cell.interval != interval_) cell = {.interval = interval_};
      for (const Access& earlier : cell.writes) {
        if (races(earlier, access)) return earlier;
      }
      if (access.role != Role::kLoad) {
        for (const Access& earlier : cell.reads) {
          if (races(earlier, access)) return earlier;
        }
      }
      Pair& same_kind = access.role == Role::kLoad ? cell.reads : cell.writes;
      same_kind[is_other_warp(same_kind[0], access) ? 1 : 0] = access;
    }
    return std::nullopt;
  }

 private:
  using Pair = std::array<Access, 2>;  // of different warps, so one differs from any other warp
  struct Cell {
    std::uint64_t interval = 0;
    Pair reads;
    Pair writes;
  };

  static bool is_other_warp(const Access& earlier, const Access& later) {
    return earlier.step != nullptr && earlier.item / kLanes != later.item / kLanes;
  }
  static bool is_synchronising(const Access& access) {
    return access.role == Role::kAtomic || (access.role == Role::kLoad && access.step->is_volatile);
  }
  static bool races(const Access& earlier, const Access& later) {
    return is_other_warp(earlier, later) && !(is_synchronising(earlier) && is_synchronising(later));
  }

  unsigned granule_bits_;
  std::vector<Cell> cells_;
  std::uint64_t interval_ = 0;
  bool is_active_ = false;
};

}  // namespace rc1000::simt
