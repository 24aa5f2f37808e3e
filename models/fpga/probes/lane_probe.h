// Records the activity of one lane: its runs, stalls, counters and signals, and the timing of each
// block. A lane streams the 128-bit blocks of one SRAM bank through the datapath. Track and Counter
// are handles for recording.
//
// A lane is *starved* at a core edge if the datapath is ready for a block and none is offered,
// between the lane's first block and its last. It is *blocked* at a core edge if the datapath
// offers a block and the FIFO has no room.
#pragma once

#include <rc1000/design.h>

#include <array>
#include <deque>
#include <string>

#include "models/fpga/logic/bank.h"
#include "models/fpga/logic/lane_state.h"
#include "models/fpga/logic/logic.h"
#include "models/fpga/probes/lane_signals.h"
#include "models/tlm/memory_access.h"
#include "traces/recorder/recorder.h"

namespace rc1000::fpga {

// Where the FPGA reports its accesses to the SRAM.
struct BankWatcher {
  AccessWatcher accessed;
  // An access that has no trace record may instead be added to a counter, and passed to `shown` for
  // the waveform.
  AccessWatcher shown;
  std::array<Counter, RC1000_CARD_BANKS> busy{};
};

class LaneProbe {
 public:
  LaneProbe(Recorder& recorder, const std::string& path, unsigned number, const Clocks& clocks,
            const BankWatcher& bank_watcher);

  // Returns the run's trace record, which later events cite as their cause. `lane` must stay valid
  // until stopped().
  Cause started(const LaneState& lane, Picoseconds time, const Cause& cause);
  // A mover (which reads or writes the bank) has released the bank's semaphore, or has acquired it
  // after waiting since the edge `wanted`.
  void released(LaneState::Mover mover, Picoseconds time) {
    if (mover == LaneState::Mover::kFetch) push(to_core_, time);
    if (mover == LaneState::Mover::kWriteBack) done_.add(time, 1);
  }
  void acquired(Edge edge, Picoseconds time, Edge wanted);
  // The datapath has been clocked through `edge`, and its handshakes have been applied to the
  // channels.
  void clocked(const rc1000_datapath_ports& ports, Edge edge, Picoseconds time) {
    const unsigned active = ports.stalled | ports.in_taken | ports.out_given;
    if (has_bit(active, number_) && lane_ != nullptr) record_batch(ports, edge, time);
  }
  void stopped(Picoseconds time);

  // With simulation.fidelity=fast, the lane is not simulated, and only totals are known. Time that
  // the core did not need counts as starved.
  Cause fast_run_started(std::uint32_t blocks, Picoseconds time, const Cause& cause);
  void fast_run_progressed(std::uint32_t blocks, unsigned access_cycles, Picoseconds from,
                           Picoseconds until, Picoseconds core_time);
  void fast_run_stopped(bool finished, Picoseconds time);

  // The signals are updated only while the waveform is capturing.
  void set_showing(bool showing, Picoseconds time);
  void before_retuning() { signals_.before_retuning(); }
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
    std::deque<Picoseconds> pushes;  // push times; only for a detailed trace
  };
  struct Taken {
    Picoseconds time;
    Block data;
  };
  struct BlockAccess {
    Picoseconds start;
    Picoseconds end;
    std::uint32_t block;
    bool writes;
  };
  struct Totals {
    std::uint32_t taken = 0;
    std::uint32_t given = 0;
    Edge starved = 0;
    Edge blocked = 0;
    Edge semaphore_wait = 0;
    Picoseconds first_stall = kForever;
    Picoseconds busy_since = kForever;  // the core's busy time is counted up to this time
  };

  std::uint64_t address_of(std::uint32_t block) const;
  // Brings the record of the run up to date, if there is one.
  Record* describe_run() const;
  void push(Fifo& fifo, Picoseconds time) const {
    fifo.occupancy.add_time(std::exchange(fifo.changed, time), time, fifo.blocks++);
    if (detailed_) fifo.pushes.push_back(time);
  }
  void pop(Fifo& fifo, Picoseconds time, std::uint32_t block) const {
    fifo.occupancy.add_time(std::exchange(fifo.changed, time), time, fifo.blocks--);
    if (detailed_) record_crossing(fifo, time, block);
  }
  void record_crossing(Fifo& fifo, Picoseconds time, std::uint32_t block) const;
  void record_batch(const rc1000_datapath_ports& ports, Edge edge, Picoseconds time);
  void stalled(Edge starved, Edge blocked, Edge edge, Picoseconds time);
  void record_block(const std::uint8_t* output, Picoseconds time, std::uint32_t block);

  Recorder& recorder_;
  unsigned number_;
  const Clocks& clocks_;
  const BankWatcher& bank_watcher_;
  Track runs_;
  Track blocks_;
  Counter done_;
  Counter busy_;
  Counter starved_;
  Counter blocked_;
  LaneSignals signals_;
  traces::Backlog<BlockAccess> accesses_;
  Fifo to_core_;
  Fifo from_core_;
  bool detailed_;

  const LaneState* lane_ = nullptr;  // null unless the lane is running
  Cause run_;
  Totals totals_;
  std::deque<Taken> in_core_;  // only for a detailed trace
  bool showing_ = false;
};

}  // namespace rc1000::fpga
