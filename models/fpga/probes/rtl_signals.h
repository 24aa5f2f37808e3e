// The place of the RTL's signals, and of the FPGA's two clocks, in the waveform.
//
// Watching the RTL makes it a hundred times slower, so the probes watch it only in the window. A
// trigger wants what came before it too. For that a second copy of the RTL follows the first,
// unwatched and wave.before behind, on a log of the same inputs; once the trigger fires, that copy
// is watched.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "models/fpga/logic/design.h"
#include "models/fpga/logic/logic.h"
#include "traces/recorder/recorder.h"

namespace rc1000::fpga {

class RtlSignals {
 public:
  // The time of one of the signal sink's instants.
  using Dating = std::function<Picoseconds(std::uint64_t when, std::uint32_t clock)>;

  // The recorder must have a waveform.
  RtlSignals(Recorder& recorder, std::string path);

  // Gives the design's signals their place in the waveform, unless they have one. From then on it
  // is the design that the other members speak of.
  void declare(const Design& design);

  // Whether the scopes hold any of its signals, and whether they hold anything that a clock
  // changes.
  bool in_view() const { return design_->in_view; }
  bool shows_edges() const { return in_view() || core_clock_ || memory_clock_; }

  // Does nothing if an instance is being watched. The present values are dated `start`.
  void watch(Instance& instance, Picoseconds start, Dating dating);
  void stop_watching();

  void draw(const Clocks& clocks, Picoseconds start, Picoseconds end) const;

 private:
  struct Known {
    Design design;
    std::string top;
    std::string scope;
    std::vector<std::optional<traces::Waveform::Net>> nets;  // by the design's ids
    bool in_view = false;
  };

  void add(const rc1000_signal& signal);
  void choose_scope(std::string_view first_path);

  traces::Waveform& waveform_;
  std::string path_;
  Signal memory_clock_;
  Signal core_clock_;
  std::deque<Known> known_;
  Known* design_ = nullptr;

  Instance* watched_ = nullptr;
  Dating dating_;
  Picoseconds instant_ = 0;
};

}  // namespace rc1000::fpga
