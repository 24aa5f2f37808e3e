#include "sw/jobs/devices.h"

#include "base/text.h"
#include "platform/host_api/open_machine.h"
#include "platform/machine/design_catalog.h"

namespace rc1000::jobs {
namespace {

using fastaes::Kind;

std::string describe_device(Kind kind, const platform::Settings& settings) {
  if (kind == Kind::kFpga) {
    return fmt::format("RC1000 on {} PCI: cores at {}, 4 x 2MiB SRAM at {}",
                       settings.text("pci.clock"), settings.text("fpga.core_clock"),
                       settings.text("fpga.memory_clock"));
  }
  if (kind == Kind::kGpu) {
    return fmt::format("{} lanes at {}, {} of memory, on PCIe",
                       settings.number("gpu.compute_units") * settings.number("gpu.lanes_per_unit"),
                       settings.text("gpu.clock"), settings.text("gpu.memory"));
  }
  return fmt::format("One host thread at {}", settings.text("cpu.clock"));
}

// Why the GPU cannot run on this computer, or nothing.
std::string gpu_error(const platform::Settings& settings) {
  const platform::OpenMachine machine(settings);
  try {
    machine.prepare_gpu();
    return {};
  } catch (const Error& error) {
    if (error.status() != RC1000_E_DEVICE) throw;
    return error.what();
  }
}

}  // namespace

std::string device_name(Kind kind) {
  return lowered(device_title(kind));
}

std::string device_title(Kind kind) {
  return kind == Kind::kFpga ? "FPGA" : kind == Kind::kGpu ? "GPU" : "CPU";
}

bool includes(const DeviceList& devices, Kind kind) {
  return std::ranges::count(devices, kind) > 0;
}

std::string model_of(Kind kind, const platform::Settings& settings) {
  if (kind == Kind::kFpga) return design_in(settings)->name;
  return settings.text(device_name(kind) + ".profile");
}

std::shared_ptr<const rc1000_design> design_in(const platform::Settings& settings) {
  return platform::open_design(settings.text("fpga.design"));
}

std::vector<DeviceInfo> describe_devices(platform::Settings settings) {
  platform::settle_design(settings);
  std::vector<DeviceInfo> devices;
  devices.reserve(kAllDevices.size());
  for (const Kind kind : kAllDevices) {
    devices.push_back({kind, model_of(kind, settings),
                       kind == Kind::kFpga ? platform::shipped_designs()
                                           : platform::profile_names(device_name(kind)),
                       describe_device(kind, settings),
                       kind == Kind::kGpu ? gpu_error(settings) : ""});
  }
  return devices;
}

}  // namespace rc1000::jobs
