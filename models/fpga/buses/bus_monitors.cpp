#include "models/fpga/buses/bus_monitors.h"

namespace rc1000::fpga {

BusMonitors::BusMonitors(const Interfaces& interfaces, Recorder& recorder, std::string path)
    : interfaces_(interfaces), state_{recorder, std::move(path)} {
  reset();
}

rc1000_environment BusMonitors::attached_to(rc1000_environment environment) {
  environment.bus_context = this;
  environment.bus_event = [](void* context, const rc1000_bus_sample* sample) -> int {
    BusMonitors& self = *static_cast<BusMonitors*>(context);
    const auto& [monitor, channel] = self.channels_[sample->channel];
    monitor->sample(channel, *sample);
    return self.has_violations();
  };
  return environment;
}

void BusMonitors::host_accessed(const Cause& cause, bool writes) {
  state_.access = cause;
  if (writes) state_.last_write = cause;
}

void BusMonitors::reset() {
  flush();
  state_.latest = {};
  channels_.clear();
  monitors_.clear();
  for (const Interfaces::Bus& bus : interfaces_.buses) {
    const auto make = bus.protocol == Protocol::kAxiStream ? make_stream_monitor
                      : bus.protocol <= Protocol::kAxi     ? make_axi_monitor
                                                           : make_cycle_monitor;
    monitors_.push_back(make(bus, state_));
    for (unsigned channel = 0; channel < bus.channels.size(); ++channel)
      channels_.emplace_back(monitors_.back().get(), channel);
  }
}

void BusMonitors::flush() {
  for (const auto& monitor : monitors_) monitor->flush();
}

void BusMonitors::report_violations() {
  for (auto& [violation, time] : std::exchange(state_.violations, {}))
    state_.recorder.report(std::move(violation), time);
}

std::vector<std::string> BusMonitors::waits(const Interfaces::Bus* only) const {
  std::vector<std::string> all;
  for (const auto& monitor : monitors_) {
    std::vector<std::string> own;
    if (only == nullptr || only == &monitor->bus()) monitor->describe_waits(own);
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

}  // namespace rc1000::fpga
