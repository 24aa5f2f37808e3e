#include "traces/analysis/devices.h"

#include <algorithm>

#include "base/paths.h"

namespace rc1000::traces {
namespace {

constexpr std::string_view kCardPrefix = "board";

// Each PCI function has one track for its configuration space.
std::optional<Device> device_of(const TrackInfo& track) {
  const std::vector<std::string_view> parts = parts_of(track.component);
  if (parts.size() < 3 || parts.front() != "node0" || parts.back() != "config") return std::nullopt;
  const std::string name(parts[1]);
  const std::string component = "node0." + name;
  if (name == "gpu") {
    return Device{DeviceKind::kGpu, name, "GPU", component, track.component, "gpu.profile"};
  }
  if (parts[2] != "plx" || !name.starts_with(kCardPrefix)) {
    return Device{DeviceKind::kUser, name, "Device " + name, component, track.component};
  }
  const std::string number = name.substr(kCardPrefix.size());
  return Device{DeviceKind::kCard, "fpga" + number, "Card " + (number.empty() ? "0" : number),
                component,         track.component, "fpga.design"};
}

}  // namespace

std::vector<Device> devices_in(const Trace& trace) {
  std::vector<Device> devices;
  for (const TrackInfo& track : trace.tracks()) {
    if (auto device = device_of(track)) devices.push_back(std::move(*device));
  }
  devices.push_back({DeviceKind::kCpu, "cpu", "CPU", "node0.cpu", {}, "cpu.profile"});
  std::ranges::stable_sort(devices, {}, &Device::kind);
  if (std::ranges::count(devices, DeviceKind::kCard, &Device::kind) == 1) {
    devices.front().title = "FPGA";
  }
  return devices;
}

bool cards_share_a_job(const Trace& trace, const std::vector<Device>& devices) {
  const std::vector<std::string> later_cards = components_of(devices, [](const Device& device) {
    return device.kind == DeviceKind::kCard && device.name != "fpga";
  });
  if (later_cards.empty()) return false;
  Statement jobs = trace.database().query(
      "SELECT group_concat(DISTINCT name) FROM transactions "
      "WHERE kind = 'job' AND name LIKE 'fpga%'");
  return jobs.step() && jobs.text(0) == "fpga" && trace.count({later_cards, {"dma"}}) > 0;
}

const char* name_of(DeviceKind kind) {
  switch (kind) {
    case DeviceKind::kCard:
      return "card";
    case DeviceKind::kUser:
      return "user";
    case DeviceKind::kGpu:
      return "gpu";
    default:
      return "cpu";
  }
}

}  // namespace rc1000::traces
