// Runs a datapath so that its signals reach the waveform, in the way that rtl_signals.h describes.
#pragma once

#include <rc1000/design.h>

#include <deque>
#include <functional>
#include <optional>

#include "models/fpga/probes/lane_probe.h"
#include "models/fpga/probes/rtl_signals.h"

namespace rc1000::fpga {

class DatapathProbe {
 public:
  // The recorder must have a waveform. `catch_up` brings the FPGA up to the present.
  DatapathProbe(Recorder& recorder, RtlSignals& signals, const Clocks& clocks,
                std::deque<LaneProbe>& lanes, std::function<void()> catch_up);

  void loaded(const Design& design, std::uint64_t seed, Picoseconds now);
  // Before the running datapath is destroyed.
  void unloaded();

  // In place of datapath.clock(), for the edges after `edge`. It may give fewer.
  Edge clock(Instance& datapath, rc1000_datapath_ports& ports, Edge edge, Edge edges,
             std::uint32_t flags);
  // The datapath will run no more.
  void failed();
  // The datapath and the lanes have come to the end of what was asked for.
  void settle();

 private:
  // Some edges with the same inputs.
  struct Stretch {
    Clocks clocks;
    Edge edge;  // the one before them
    Edge edges;

    Edge edges_before(Picoseconds time) const;
  };
  struct Logged {
    Stretch stretch;
    rc1000_datapath_ports ports;
  };

  // Replays the log. Unless `to_the_end`, it stops where a trigger could want the waveform to
  // begin.
  void follow(bool to_the_end);
  Edge show(Instance& datapath, rc1000_datapath_ports& ports, const Stretch& stretch);

  Recorder& recorder_;
  traces::Waveform& waveform_;
  traces::Waveform::Lag& lag_;
  RtlSignals& signals_;
  const Clocks& clocks_;
  std::deque<LaneProbe>& lanes_;

  bool active_ = false;      // there may be more to show
  Picoseconds reached_ = 0;  // by the running datapath
  std::optional<Instance> follower_;
  std::deque<Logged> log_;

  const Stretch* showing_ = nullptr;
};

}  // namespace rc1000::fpga
