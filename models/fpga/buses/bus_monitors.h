// The monitors of all the buses of one loaded design.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/fpga/buses/bus_monitor.h"

namespace rc1000::fpga {

class BusMonitors {
 public:
  // `interfaces` must outlive this object. `path` is the FPGA's name in the trace.
  BusMonitors(const Interfaces& interfaces, Recorder& recorder, std::string path);
  BusMonitors(const BusMonitors&) = delete;
  BusMonitors& operator=(const BusMonitors&) = delete;

  // Returns the environment with a callback to this object.
  rc1000_environment attached_to(rc1000_environment environment);

  void host_accessed(const Cause& cause, bool writes);
  // Forgets the transactions in progress.
  void reset();
  void flush();

  bool has_violations() const { return !state_.violations.empty(); }
  void report_violations();

  const BusState::Activity& latest_activity() const { return state_.latest; }
  // A sentence for each transfer or response that has not happened, on one bus or on all.
  std::vector<std::string> waits(const Interfaces::Bus* only = nullptr) const;

 private:
  const Interfaces& interfaces_;
  BusState state_;
  std::vector<std::unique_ptr<BusMonitor>> monitors_;
  std::vector<std::pair<BusMonitor*, unsigned>> channels_;  // by their numbers in the RTL
};

}  // namespace rc1000::fpga
