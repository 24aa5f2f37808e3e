// The waveform signals of a lane, which streams one SRAM bank through the datapath: its two movers
// (which read and write the bank), their semaphore, and its two FIFOs. A Signal is a handle for
// recording, not a SystemC channel.
#pragma once

#include <string>

#include "models/fpga/logic/lane_state.h"
#include "models/fpga/logic/logic.h"
#include "traces/recorder/recorder.h"
#include "traces/wave/backlog.h"

namespace rc1000::fpga {

class LaneSignals {
 public:
  LaneSignals(Recorder& recorder, const std::string& path, const Clocks& clocks);

  void started(Picoseconds time) const { running_.set(time, true); }
  void stalled(Picoseconds start, Picoseconds end, bool blocked);
  // Records the lane's state at `time`, and the changes that are passing through the synchronisers.
  void show(const LaneState& lane, Picoseconds time);
  void stopped(const LaneState& lane, Picoseconds time);
  // The buffered states have edges, whose times depend on the clocks' present rates.
  void before_retuning() { states_.flush(); }

 private:
  struct FifoState {
    unsigned level;
    Edge readable_at;
    Edge writable_at;
  };
  struct State {
    Picoseconds time;
    LaneState::Mover holder;
    std::uint32_t fetched;
    std::uint32_t written;
    bool all_fetched;
    Edge free_at;
    FifoState to_core;
    FifoState from_core;
  };
  struct Stall {
    Picoseconds start;
    Picoseconds end;
    bool blocked;
  };
  struct Fifo {
    Fifo(Recorder& recorder, const std::string& path);

    Signal level;
    Signal empty;
    Signal full;
  };

  void write_signals(const State& state);
  // Sets the signal to `before` at `time`, and to `after` at the edge `change` of `clock`.
  void write_transition(const Signal& signal, Picoseconds time, unsigned before, unsigned after,
                        const Clock& clock, Edge change);

  const Clocks& clocks_;
  Signal running_;
  Signal stall_;
  Signal semaphore_;
  Signal fetch_;
  Signal write_back_;
  Signal fetched_;
  Signal written_;
  Fifo to_core_;
  Fifo from_core_;
  traces::Backlog<State> states_;
  traces::Backlog<Stall> stalls_;
  Picoseconds written_until_ = 0;
};

}  // namespace rc1000::fpga
