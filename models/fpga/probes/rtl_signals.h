// Writes the RTL's signals and the FPGA's two clocks to the waveform.
//
// The probes trace the RTL only inside the capture window. For the history before a trigger, see
// replica.h.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "models/fpga/buses/interfaces.h"
#include "models/fpga/logic/design.h"
#include "models/fpga/logic/logic.h"
#include "traces/recorder/recorder.h"

namespace rc1000::fpga {

class RtlSignals {
 public:
  // Converts a timestamp from the signal sink to simulated time.
  using TimeConverter = std::function<Picoseconds(std::uint64_t when, std::uint32_t clock)>;

  // The recorder must have a waveform.
  RtlSignals(Recorder& recorder, std::string path);

  // Declares the design's signals in the waveform, unless they are already declared. The other
  // member functions then refer to this design.
  void declare(const Design& design);

  // in_view(): the selected scopes contain a signal of the design. shows_edges(): they contain a
  // signal of the design or one of the clocks.
  bool in_view() const { return design_->in_view; }
  bool shows_edges() const { return in_view() || core_clock_ || memory_clock_; }

  // Starts to trace `instance`, unless an instance is already being traced. The current values get
  // the time `start`.
  void watch(Instance& instance, Picoseconds start, TimeConverter to_time);
  void stop_watching();
  // If the waveform is being closed, and `instance` has no edge after the start of what is shown,
  // this writes its values at `reached`.
  void write_if_last(Instance& instance, const Clocks& clocks, Picoseconds reached);

  void write_signals(const Clocks& clocks, Picoseconds start, Picoseconds end) const;

 private:
  struct Known {
    Design design;
    std::string top;
    std::string scope;
    std::vector<std::optional<traces::Waveform::Net>> nets;  // indexed by signal id
    bool in_view = false;
    std::optional<Interfaces> interfaces;  // of a bus design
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
  TimeConverter to_time_;
  Picoseconds instant_ = 0;
};

}  // namespace rc1000::fpga
