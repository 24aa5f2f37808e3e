// A second instance of the RTL, which supplies the history before a waveform's trigger.
//
// Tracing makes the RTL about fifty times slower, so the main instance runs untraced, and a probe
// logs its inputs. When the trigger fires, the replica replays the log and is traced. Until then
// it must stay at least wave.before behind, but the log must not grow without limit. So the main
// instance's state is regularly copied to a snapshot, and the replica skips to that snapshot once
// it is old enough. If the state cannot be copied, the probe replays the whole log instead.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "models/fpga/logic/design.h"
#include "models/fpga/logic/logic.h"

namespace rc1000::fpga {

class Replica {
 public:
  // The numbers of entries in a probe's logs.
  struct LogLengths {
    std::size_t batches = 0;
    std::size_t sram_reads = 0;
  };

  // `environment` is that of the main instance, which must not have run yet.
  Replica(const Design& design, const rc1000_environment& environment, bool shortcuts);

  Instance& rtl() { return *rtl_; }
  bool takes_snapshots() const { return snapshot_ != nullptr; }

  // Takes a snapshot if one is due, and skips to the last one if it is not later than
  // `needed_from`. `main` has reached `now`. Returns how much of the logs the replica has skipped.
  // After a replay, this must not be called again.
  LogLengths follow(Instance& main, Picoseconds now, LogLengths logged, Picoseconds needed_from,
                    const Clocks& clocks);

 private:
  std::unique_ptr<Instance> rtl_;
  std::unique_ptr<Instance> snapshot_;
  std::optional<LogLengths> before_snapshot_;  // set while the snapshot holds a state
  Picoseconds snapshot_time_ = 0;
  Picoseconds next_snapshot_time_ = 0;
};

}  // namespace rc1000::fpga
