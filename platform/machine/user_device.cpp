#include "platform/machine/user_device.h"

#include <rc1000/design.h>

#include "platform/machine/model_params.h"

namespace rc1000::platform {
namespace {

constexpr std::string_view kRole = "the device library";

// SystemC keeps pointers to the library's code after its module is gone, so it is never unloaded.
SharedLibrary open_device_library(const std::filesystem::path& file) {
  if (const auto ending = file.extension();
      ending == ".cpp" || ending == ".cc" || ending == ".cxx") {
    throw bad_input(
        "{0} {1} is C++ source; build it first, with `rc1000 device build {1} --out {2}`", kRole,
        file.string(), std::filesystem::path(file).replace_extension(".so").string());
  }
  if (std::error_code ignored;
      file.string().find(".so ") != std::string::npos && !exists(file, ignored)) {
    throw bad_input("{} {} does not exist; separate the files of pci.devices with commas", kRole,
                    file.string());
  }
  return {file, kRole, "`rc1000 device build` makes device libraries",
          SharedLibrary::Unloading::kNever};
}

}  // namespace

DeviceLibrary::DeviceLibrary(const std::filesystem::path& file)
    : library_(open_device_library(file)) {
  const auto entry = library_.function<const DeviceEntry*()>("rc1000_device_entry");
  if (entry == nullptr) {
    throw library_.error(library_.function<void()>(RC1000_DESIGN_ENTRY) != nullptr
                             ? "is a design for the FPGA, not a device; name it in fpga.design"
                             : "is not a device: its source must use RC1000_EXPORT_DEVICE, from "
                               "<rc1000/device.h>");
  }
  entry_ = entry();
  if (entry_->abi != DeviceEntry::kAbi) {
    throw library_.error(fmt::format(
        "was built for version {} of the device ABI, and this is version {}; build it again",
        entry_->abi, DeviceEntry::kAbi));
  }
  if (entry_->kernel() != sc_core::sc_get_curr_simcontext()) {
    throw library_.error(
        "is linked with another copy of SystemC; build it with `rc1000 device build`");
  }
}

PciDevice DeviceLibrary::create(const std::string& module_name) const {
  PciDevice device;
  try {
    entry_->create(module_name.c_str(), device);
  } catch (const std::exception& error) {
    throw library_.error(fmt::format("failed to create its device: {}", error.what()));
  }
  if (sc_core::sc_time(1, sc_core::SC_PS).value() != 1) {
    throw library_.error(
        "changes SystemC's time resolution, which must stay at 1 ps; remove its "
        "call of sc_set_time_resolution()");
  }
  return device;
}

Error DeviceLibrary::invalid_device(std::string_view reason) const {
  return library_.error(fmt::format("describes an invalid device: {}", reason));
}

UserDevice::UserDevice(unsigned node, const std::string& name, const DeviceLibrary& library,
                       const Settings& settings, const Recorder& machine)
    : Device({node, name, "device " + name, name, true}, machine),
      description_(library.create(name + "_model")) {
  const pci::Function::Faults faults = function_faults(settings, name, node);
  pci::DmaFaults::Plan in_dma = dma_faults(settings, name, node);
  in_dma[pci::DmaFaults::kStall] = {};  // a driver could not abort the stalled transfer
  try {
    pci::DeviceAdapter::validate(description_);
    adapter_.emplace(name.c_str(), description_, recorder(), faults, in_dma);
  } catch (const std::exception& error) {
    throw library.invalid_device(error.what());
  }
}

// The processes of the user's module cannot be inspected, so any future SystemC event is assumed to
// belong to the device.
bool UserDevice::is_busy() {
  return adapter_->decodes() && sc_core::sc_pending_activity_at_future_time();
}

bool UserDevice::has_pending_work() {
  return adapter_->has_posted_write() || adapter_->is_transferring();
}

std::vector<Device::UnfinishedWork> UserDevice::unfinished_work() {
  if (!adapter_->is_transferring()) return {};
  return {{"the DMA that followed this line's write is not done", adapter_->last_write()}};
}

std::vector<Device::RegisterBlock> UserDevice::register_blocks() {
  std::vector<RegisterBlock> blocks;
  for (unsigned bar = 0; bar < pci::kBars; ++bar) {
    if (const auto registers = adapter_->registers(bar); !registers.empty()) {
      blocks.push_back({bar, "", registers});
    }
  }
  return blocks;
}

std::vector<std::string> UserDevice::state() {
  if (adapter_->removed()) return {title() + " has been removed, by an injected fault"};
  std::string activity = adapter_->is_transferring()    ? "is in a DMA"
                         : adapter_->has_posted_write() ? "has not returned from a write"
                                                        : "is in no access or DMA";
  if (const Cause& write = adapter_->last_write(); write.call != 0) {
    activity += fmt::format(", and was last written at {}", site_of(write));
  }
  return {fmt::format("{} {}", title(), activity),
          fmt::format("the interrupt line of {} {}", title(),
                      description_.interrupt != nullptr
                          ? adapter_->interrupt_line().describe()
                          : "is not connected, because PciDevice::interrupt is not set")};
}

}  // namespace rc1000::platform
