// The devices of node 0, discovered from a trace's tracks. A component is a part of the machine,
// named by a dotted path, and a track contains one component's records of one kind.
#pragma once

#include <string>
#include <vector>

#include "traces/store/trace.h"

namespace rc1000::traces {

enum class DeviceKind { kCard, kUser, kGpu, kCpu };

struct Device {
  DeviceKind kind = DeviceKind::kCard;
  // The name in the records of its jobs and DMA mappings: fpga, fpga1, gpu, cpu, or the name of a
  // user's device.
  std::string name;
  std::string title;
  std::string component;      // the path prefix of all its tracks
  std::string config;         // the component of its configuration space
  std::string model_setting;  // the setting that selects its design or profile, if any

  bool is_on_pci() const { return kind == DeviceKind::kCard || kind == DeviceKind::kUser; }
};

// Every device, whether or not the run used it, in the order of DeviceKind.
std::vector<Device> devices_in(const Trace& trace);

// The components of the devices that pass `test`.
template <typename Test>
std::vector<std::string> components_of(const std::vector<Device>& devices, Test test) {
  std::vector<std::string> components;
  for (const Device& device : devices) {
    if (test(device)) components.push_back(device.component);
  }
  return components;
}

// Whether the job named `fpga` was divided among several cards, which have no jobs of their own.
bool cards_share_a_job(const Trace& trace, const std::vector<Device>& devices);

const char* name_of(DeviceKind kind);

}  // namespace rc1000::traces
