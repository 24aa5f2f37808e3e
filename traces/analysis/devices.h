// The devices that a job can run on, as a trace names them.
#pragma once

#include <string>
#include <vector>

namespace rc1000::traces {

struct Device {
  std::string name;  // of its job and its mappings
  std::string title;
  std::string component;  // all of its tracks are below this
  std::string model_setting;
};

inline const std::vector<Device>& devices() {
  static const std::vector<Device> kDevices = {{"fpga", "FPGA", "node0.board", "fpga.design"},
                                               {"gpu", "GPU", "node0.gpu", "gpu.profile"},
                                               {"cpu", "CPU", "node0.cpu", "cpu.profile"}};
  return kDevices;
}

}  // namespace rc1000::traces
