// What one lane records: its runs, stalls and counters, each block's way through it, and its
// signals.
//
// A lane is *starved* at a core edge at which the datapath is ready for a block and none is
// offered, between its first block and its last. It is *blocked* at one at which the datapath
// offers a block and the FIFO has no room.
#pragma once

#include <rc1000/design.h>

#include <deque>
#include <string>

#include "models/fpga/logic/bank.h"
#include "models/fpga/logic/lane_state.h"
#include "models/fpga/logic/logic.h"
#include "models/fpga/probes/lane_signals.h"
#include "models/tlm/memory_access.h"
#include "traces/recorder/recorder.h"

namespace rc1000::fpga {

class LaneProbe {
 public:
  LaneProbe(Recorder& recorder, const std::string& path, unsigned number, const Clocks& clocks,
            const AccessWatcher& bank_watcher);

  // Returns the run, as a cause. `lane` must last until stopped().
  Cause started(const LaneState& lane, Picoseconds time, const Cause& cause);
  // A mover has let go of the semaphore, or has got it after waiting since `wanted`.
  void released(LaneState::Mover mover, Picoseconds time);
  void acquired(Edge edge, Picoseconds time, Edge wanted);
  // The datapath has been clocked through `edge`, and the channels know of its handshakes.
  void clocked(const rc1000_datapath_ports& ports, Edge edge, Picoseconds time);
  void stopped(Picoseconds time);

  // At the fast fidelity there is no lane to watch, and only sums are known. Time that the core did
  // not need counts as starved.
  Cause started_unseen(std::uint32_t blocks, Picoseconds time, const Cause& cause);
  void worked_unseen(std::uint32_t blocks, unsigned access_cycles, Picoseconds from,
                     Picoseconds until, Picoseconds core_time);
  void stopped_unseen(bool finished, Picoseconds time);

  // The signals follow the lane only while the waveform can show them.
  void set_showing(bool showing, Picoseconds time);
  void show(Picoseconds time) {
    if (showing_ && lane_ != nullptr) signals_.show(*lane_, time);
  }

 private:
  struct Fifo {
    Fifo(Recorder& recorder, const std::string& path);

    Track crossings;
    Counter occupancy;
    unsigned blocks = 0;
    Picoseconds changed = 0;
    std::deque<Picoseconds> pushes;  // at the detail level
  };
  struct Taken {
    Picoseconds time;
    Block data;
  };
  struct Totals {
    std::uint32_t taken = 0;
    std::uint32_t given = 0;
    Edge starved = 0;
    Edge blocked = 0;
    Edge semaphore_wait = 0;
    Picoseconds first_stall = kForever;
    Picoseconds busy_since = kForever;  // the core has been counted up to here
  };

  std::uint64_t address_of(std::uint32_t block) const;
  // Brings the record of the run up to date, if there is one.
  Record* describe_run() const;
  void push(Fifo& fifo, Picoseconds time) const;
  void pop(Fifo& fifo, Picoseconds time, std::uint32_t block) const;
  void stalled(Edge starved, Edge blocked, Edge edge, Picoseconds time);
  void gave(const std::uint8_t* data, Picoseconds time);

  Recorder& recorder_;
  unsigned number_;
  const Clocks& clocks_;
  const AccessWatcher& bank_watcher_;
  Track runs_;
  Track blocks_;
  Counter done_;
  Counter busy_;
  Counter starved_;
  Counter blocked_;
  LaneSignals signals_;
  Fifo to_core_;
  Fifo from_core_;
  bool detailed_;

  const LaneState* lane_ = nullptr;  // while it runs
  Cause run_;
  Totals totals_;
  std::deque<Taken> in_core_;  // at the detail level
  bool showing_ = false;
};

}  // namespace rc1000::fpga
