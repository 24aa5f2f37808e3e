// The devices that a job can run on, and their names.
#pragma once

#include <rc1000/design.h>

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "platform/settings/settings.h"
#include "sw/fastaes/device.h"

namespace rc1000::jobs {

using DeviceList = std::vector<fastaes::Kind>;

inline constexpr std::array kAllDevices = {fastaes::Kind::kFpga, fastaes::Kind::kGpu,
                                           fastaes::Kind::kCpu};

// "fpga", as in options and JSON.
std::string device_name(fastaes::Kind kind);
// "FPGA", as in tables and messages.
std::string device_title(fastaes::Kind kind);

bool includes(const DeviceList& devices, fastaes::Kind kind);

// The design that fpga.design names.
std::shared_ptr<const rc1000_design> design_in(const platform::Settings& settings);

// Returns the name of the FPGA's design, or of the GPU's or CPU's profile (the product modelled).
std::string model_of(fastaes::Kind kind, const platform::Settings& settings);

struct DeviceInfo {
  fastaes::Kind kind;
  std::string model;
  std::vector<std::string> models;  // all that can be chosen
  std::string description;
  std::string error;  // why it cannot run on this computer; empty if it can
};

std::vector<DeviceInfo> describe_devices(platform::Settings settings);

}  // namespace rc1000::jobs
