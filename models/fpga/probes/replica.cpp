#include "models/fpga/probes/replica.h"

#include <algorithm>
#include <utility>

namespace rc1000::fpga {
namespace {

// The interval between snapshots grows with their size, so that copying costs little per cycle.
constexpr std::uint64_t kMinIntervalCycles = 1024;
constexpr std::uint64_t kBytesPerCycle = 32;

}  // namespace

Replica::Replica(const Design& design, const rc1000_environment& environment, bool shortcuts)
    : rtl_(std::make_unique<Instance>(design, for_replica(environment))) {
  if (shortcuts && design->copy_state != nullptr)
    snapshot_ = std::make_unique<Instance>(design, for_replica(environment));
}

Replica::LogLengths Replica::follow(Instance& main, Picoseconds now, LogLengths logged,
                                    Picoseconds needed_from, const Clocks& clocks) {
  LogLengths skipped;
  if (before_snapshot_ && snapshot_time_ <= needed_from) {
    std::swap(rtl_, snapshot_);
    skipped = *before_snapshot_;
    before_snapshot_.reset();
  }
  if (before_snapshot_ || now < next_snapshot_time_ || main.error() != nullptr) return skipped;

  const std::uint64_t bytes = snapshot_->copy_state_from(main);
  before_snapshot_ = {logged.batches - skipped.batches, logged.sram_reads - skipped.sram_reads};
  snapshot_time_ = now;
  next_snapshot_time_ = now + scale_up(std::max(kMinIntervalCycles, bytes / kBytesPerCycle),
                                       kSecond, std::max(clocks.memory.rate(), clocks.core.rate()));
  return skipped;
}

}  // namespace rc1000::fpga
