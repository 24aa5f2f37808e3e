// The devices, by the names that --device takes.
#pragma once

#include <string>
#include <vector>

#include "sw/fastaes/device.h"

namespace rc1000::cli {

inline constexpr const char* kDefaultDevice = "fpga";

struct DeviceName {
  fastaes::Kind kind;
  std::string name;   // as typed and as in JSON
  std::string title;  // for people
};

const std::vector<DeviceName>& device_names();

// A comma list of different devices. Throws bad input.
std::vector<DeviceName> read_devices(const std::string& list);
bool includes(const std::vector<DeviceName>& devices, fastaes::Kind kind);

}  // namespace rc1000::cli
