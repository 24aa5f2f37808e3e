// What the FPGA records with. These outlast the designs that are loaded.
#pragma once

#include <deque>
#include <optional>

#include "models/fpga/datapath_probe.h"
#include "models/fpga/lane_probe.h"

namespace rc1000::fpga {

struct Probes {
  Track commands;
  std::deque<LaneProbe> lanes;            // empty unless the run is recorded
  std::optional<DatapathProbe> datapath;  // only for a waveform
};

}  // namespace rc1000::fpga
