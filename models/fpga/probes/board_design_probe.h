// Runs a board design so that its signals reach the waveform, in the way that rtl_signals.h
// describes. The copy that follows it reads no SRAM: the words that the first was given are logged.
#pragma once

#include <rc1000/design.h>

#include <array>
#include <deque>
#include <functional>
#include <optional>

#include "models/fpga/probes/rtl_signals.h"

namespace rc1000::fpga {

class BoardDesignProbe {
 public:
  // The recorder must have a waveform. `catch_up` brings the FPGA up to the present.
  BoardDesignProbe(Recorder& recorder, RtlSignals& signals, const Clocks& clocks,
                   std::function<void()> catch_up);

  void loaded(const Design& design, std::uint64_t seed, Picoseconds now);
  // Before the running instance is destroyed, or when it will run no more.
  void unloaded();
  // Writes the buffered pre-trigger cycles to the waveform, if the trigger has fired.
  void settle();

  // In place of rtl.clock(). It may stop sooner.
  Picoseconds clock(Instance& rtl, rc1000_board_pins& pins, const rc1000_sram& sram,
                    Picoseconds from, Picoseconds until, std::uint32_t flags);

 private:
  // Some time with the same inputs.
  struct Stretch {
    Clocks clocks;
    rc1000_board_pins pins;
    Picoseconds from;
    Picoseconds until;
  };

  Picoseconds lead(Instance& rtl, Stretch& stretch, const rc1000_sram& sram, std::uint32_t flags);
  // Replays the log. Unless `to_the_end`, it stops where a trigger could want the waveform to
  // begin.
  void follow(bool to_the_end);
  // Runs the start of a stretch, and shows it if that is in the window.
  Picoseconds show(Instance& rtl, Stretch& stretch, const rc1000_sram& sram, std::uint32_t flags);

  Recorder& recorder_;
  traces::Waveform& waveform_;
  traces::Waveform::Lag& lag_;
  RtlSignals& signals_;
  const Clocks& clocks_;

  bool showing_ = false;     // there may be more to show
  Picoseconds reached_ = 0;  // by the running instance
  std::optional<Instance> follower_;
  std::deque<Stretch> log_;
  std::deque<std::array<std::uint32_t, RC1000_CARD_BANKS>> words_read_;
  const rc1000_sram* sram_ = nullptr;  // during lead()
};

}  // namespace rc1000::fpga
