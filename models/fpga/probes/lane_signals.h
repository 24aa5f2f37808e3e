// A lane in the waveform: its movers, its semaphore and its two FIFOs.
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
  // The lane as it is at `time`, and what is already on its way through the synchronisers.
  void show(const LaneState& lane, Picoseconds time);
  void stopped(const LaneState& lane, Picoseconds time);

 private:
  struct FifoState {
    unsigned level;
    Edge readable_at;
    Edge writable_at;
  };
  struct State {
    Picoseconds time;
    Clocks clocks;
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

  void draw(const State& state);
  // Shows `before` now, and `after` from the edge `change` of `clock` on.
  void draw_until(const Signal& signal, Picoseconds time, unsigned before, unsigned after,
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
  Picoseconds drawn_until_ = 0;
};

}  // namespace rc1000::fpga
