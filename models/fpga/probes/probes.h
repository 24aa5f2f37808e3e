// All the probes (passive observers) that record the FPGA's activity. They outlive the loaded
// designs.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "models/fpga/probes/board_design_probe.h"
#include "models/fpga/probes/datapath_probe.h"
#include "models/fpga/probes/lane_probe.h"
#include "models/fpga/probes/rtl_signals.h"
#include "models/fpga/probes/work_probe.h"

namespace rc1000::fpga {

struct Probes {
  // `catch_up` advances the FPGA to the current time.
  Probes(Recorder& recorder, const std::string& path, const Clocks& clocks,
         const std::function<void()>& catch_up)
      : commands(recorder.track(path, "command")) {
    for (unsigned number = 0; number < RC1000_CARD_BANKS && recorder.active(); ++number) {
      const std::string digit = std::to_string(number);
      lanes.emplace_back(recorder, path + ".lane" += digit, number, clocks, bank_watcher);
      work.emplace_back(recorder, path + ".bank" += digit, number, bank_watcher.accessed);
    }
    if (recorder.waveform() == nullptr) return;
    rtl_signals.emplace(recorder, path);
    datapath.emplace(recorder, *rtl_signals, clocks, lanes, catch_up);
    board_design.emplace(recorder, *rtl_signals, clocks, catch_up);
  }

  BankWatcher bank_watcher;
  Track commands;

  // Empty unless the run is recorded. The TLM shell uses `lanes`, and a board design uses `work`.
  std::deque<LaneProbe> lanes;
  std::deque<WorkProbe> work;

  // Set only if there is a waveform.
  std::optional<RtlSignals> rtl_signals;
  std::optional<DatapathProbe> datapath;
  std::optional<BoardDesignProbe> board_design;
};

}  // namespace rc1000::fpga
