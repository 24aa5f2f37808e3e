// Puts the RTL's signals and the FPGA's two clocks in the waveform.
//
// Watching the RTL makes it a hundred times slower, so it is watched only in the window. A trigger
// wants what came before it too. For that a second copy of the RTL follows the first, unwatched and
// wave.before behind, on a log of the same inputs; once the trigger fires, that copy is watched.
#pragma once

#include <rc1000/design.h>

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "models/fpga/design.h"
#include "models/fpga/lane_probe.h"
#include "traces/recorder.h"

namespace rc1000::fpga {

class DatapathProbe {
 public:
  // The recorder must have a waveform. `catch_up` brings the FPGA up to the present.
  DatapathProbe(Recorder& recorder, std::string path, const Clocks& clocks,
                std::deque<LaneProbe>& lanes, std::function<void()> catch_up);

  // Gives the design's signals their place in the waveform, unless they have one.
  void declare(const Design& design);
  void loaded(const Design& design, Picoseconds now);
  // Before the running datapath is destroyed.
  void unloaded();

  // In place of datapath.clock(), for the edges after `edge`. It may give fewer.
  Edge clock(Instance& datapath, rc1000_datapath_ports& ports, Edge edge, Edge edges,
             std::uint32_t flags);
  // The datapath and the lanes have come to the end of what was asked for.
  void settle();

 private:
  using Net = traces::Waveform::Net;

  struct Known {
    Design design;
    std::string scope;
    std::vector<std::optional<Net>> nets;  // by the design's ids
    bool in_view = false;
  };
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

  // Null for a design that has not been declared.
  const Known* find(const Design& design) const;
  // Replays the log. Unless `to_the_end`, it stops where a trigger could want the waveform to
  // begin.
  void follow(bool to_the_end);
  Edge show(Instance& datapath, rc1000_datapath_ports& ports, const Stretch& stretch);
  void watch(Instance& datapath);
  void stop_watching();

  Recorder& recorder_;
  traces::Waveform& waveform_;
  traces::Waveform::Lag& lag_;
  std::string path_;
  const Clocks& clocks_;
  std::deque<LaneProbe>& lanes_;
  Signal memory_clock_;
  Signal core_clock_;
  std::deque<Known> known_;

  const Known* design_ = nullptr;  // null while there is nothing more to show
  Picoseconds reached_ = 0;        // by the running datapath
  bool failed_ = false;
  std::optional<Instance> follower_;
  std::deque<Logged> log_;

  Instance* watched_ = nullptr;
  const Stretch* showing_ = nullptr;
  Picoseconds instant_ = 0;
};

}  // namespace rc1000::fpga
