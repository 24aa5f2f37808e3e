// Runs a board design (RTL that drives the FPGA's pins) and writes its signals to the waveform
// (rtl_signals.h), with the history before a trigger (replica.h). The replica does not read the
// SRAM; it replays a log of the words that the main instance read.
#pragma once

#include <rc1000/design.h>

#include <array>
#include <functional>
#include <optional>

#include "base/vector_queue.h"
#include "models/fpga/probes/replica.h"
#include "models/fpga/probes/rtl_signals.h"

namespace rc1000::fpga {

class BoardDesignProbe {
 public:
  // The recorder must have a waveform. `catch_up` advances the FPGA to the current time.
  BoardDesignProbe(Recorder& recorder, RtlSignals& signals, const Clocks& clocks,
                   std::function<void()> catch_up);

  void loaded(const Design& design, Instance& main, const rc1000_environment& environment,
              bool shortcuts, Picoseconds now);
  // Call this before the main instance is destroyed, or when it has stopped permanently.
  void unloaded();
  // Writes the buffered pre-trigger cycles to the waveform, if the trigger has fired.
  void settle();

  // Replaces the main instance's clock(). It may stop before `until`. Returns the time reached.
  Picoseconds clock(rc1000_board_pins& pins, const rc1000_sram& sram, Picoseconds from,
                    Picoseconds until, std::uint32_t flags);

 private:
  // A batch of cycles with constant inputs.
  struct Batch {
    Clocks clocks;
    rc1000_board_pins pins;
    Picoseconds from;
    Picoseconds until;
  };

  Picoseconds run_and_log(Instance& rtl, Batch& batch, const rc1000_sram& sram,
                          std::uint32_t flags);
  // Replays the log on the replica. Unless `to_the_end` is set, it stops at the earliest time that
  // a future trigger could need.
  void replay(bool to_the_end);
  // Runs the first part of a batch, and captures it if it is inside the capture window.
  Picoseconds show(Instance& rtl, Batch& batch, const rc1000_sram& sram, std::uint32_t flags);

  Recorder& recorder_;
  traces::Waveform& waveform_;
  traces::Waveform::Lag& lag_;
  RtlSignals& signals_;
  const Clocks& clocks_;

  bool showing_ = false;     // the capture is not finished
  Picoseconds reached_ = 0;  // the time that the main instance has reached
  Instance* main_ = nullptr;
  std::optional<Replica> replica_;
  VectorQueue<Batch> log_;
  VectorQueue<std::array<std::uint32_t, RC1000_CARD_BANKS>> words_read_;
  const rc1000_sram* sram_ = nullptr;  // valid during run_and_log()
};

}  // namespace rc1000::fpga
