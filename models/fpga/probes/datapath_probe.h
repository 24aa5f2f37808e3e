// Runs a datapath and writes its signals to the waveform (rtl_signals.h), with the history before a
// trigger (replica.h).
#pragma once

#include <rc1000/design.h>

#include <deque>
#include <functional>
#include <optional>

#include "base/vector_queue.h"
#include "models/fpga/probes/lane_probe.h"
#include "models/fpga/probes/replica.h"
#include "models/fpga/probes/rtl_signals.h"

namespace rc1000::fpga {

class DatapathProbe {
 public:
  // The recorder must have a waveform. `catch_up` advances the FPGA to the current time.
  DatapathProbe(Recorder& recorder, RtlSignals& signals, const Clocks& clocks,
                std::deque<LaneProbe>& lanes, std::function<void()> catch_up);

  void loaded(const Design& design, Instance& main, const Context& context, Picoseconds now);
  // Call this before the main instance of the datapath is destroyed.
  void unloaded();

  // Replaces the main instance's clock() for the edges after `edge`. Returns the number of edges
  // run, which may be less than `edges`.
  Edge clock(rc1000_datapath_ports& ports, Edge edge, Edge edges, std::uint32_t flags);
  // Call this when the datapath has failed and stopped.
  void failed();
  // Call this when the datapath and the lanes have reached the requested time. Writes the buffered
  // pre-trigger cycles, if the trigger has fired.
  void settle();

 private:
  // A batch of edges with constant inputs.
  struct Batch {
    Clocks clocks;
    Edge edge;  // the last edge before the batch
    Edge edges;

    Edge edges_before(Picoseconds time) const;
  };
  struct Logged {
    Logged(const Batch& given, const rc1000_datapath_ports& inputs) : batch(given), ports(inputs) {}

    Batch batch;
    rc1000_datapath_ports ports;
  };

  // Replays the log on the replica. Unless `to_the_end` is set, it stops at the earliest time that
  // a future trigger could need.
  void replay(bool to_the_end);
  Edge show(Instance& datapath, rc1000_datapath_ports& ports, const Batch& batch);

  Recorder& recorder_;
  traces::Waveform& waveform_;
  traces::Waveform::Lag& lag_;
  RtlSignals& signals_;
  const Clocks& clocks_;
  std::deque<LaneProbe>& lanes_;

  bool active_ = false;      // the capture is not finished
  Picoseconds reached_ = 0;  // the time that the main instance has reached
  Instance* main_ = nullptr;
  std::optional<Replica> replica_;
  VectorQueue<Logged> log_;

  const Batch* showing_ = nullptr;
};

}  // namespace rc1000::fpga
