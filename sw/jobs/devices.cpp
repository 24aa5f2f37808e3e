#include "sw/cli/device_names.h"

#include <algorithm>

#include "sw/cli/failure.h"
#include "sw/cli/option_values.h"

namespace rc1000::cli {

const std::vector<DeviceName>& device_names() {
  static const std::vector<DeviceName> kNames = {{fastaes::Kind::kFpga, "fpga", "FPGA"},
                                                 {fastaes::Kind::kGpu, "gpu", "GPU"},
                                                 {fastaes::Kind::kCpu, "cpu", "CPU"}};
  return kNames;
}

std::vector<DeviceName> read_devices(const std::string& list) {
  std::vector<std::string> names;
  for (const DeviceName& device : device_names()) names.push_back(device.name);
  std::vector<DeviceName> devices;
  for (const std::string& item : comma_items("--device", list)) {
    const DeviceName& device = device_names()[choice_among("device", item, names)];
    if (includes(devices, device.kind)) {
      throw Failure(Exit::kBadInput, "--device names {} twice, and the machine has one",
                    device.name);
    }
    devices.push_back(device);
  }
  return devices;
}

bool includes(const std::vector<DeviceName>& devices, fastaes::Kind kind) {
  return std::ranges::count(devices, kind, &DeviceName::kind) > 0;
}

}  // namespace rc1000::cli
