// Loads a user's shared library that the setting pci.devices names, and adds its PCI device to each
// node.
#pragma once

#include <rc1000/device.h>

#include <filesystem>
#include <optional>
#include <string>

#include "base/shared_library.h"
#include "models/pci/device_adapter.h"
#include "platform/machine/device.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {

// Every member throws an Error that names the file and what is wrong with it.
class DeviceLibrary {
 public:
  explicit DeviceLibrary(const std::filesystem::path& file);

  // Constructs the user's module.
  PciDevice create(const std::string& module_name) const;
  Error invalid_device(std::string_view reason) const;

 private:
  SharedLibrary library_;
  const DeviceEntry* entry_;
};

class UserDevice final : public Device {
 public:
  UserDevice(unsigned node, const std::string& name, const DeviceLibrary& library,
             const Settings& settings, const Recorder& machine);

  pci::Function& function() override { return *adapter_; }

  bool is_busy() override;
  bool has_pending_work() override;
  std::uint64_t activity() override { return adapter_->transfers(); }
  std::vector<UnfinishedWork> unfinished_work() override;
  std::vector<RegisterBlock> register_blocks() override;
  std::vector<std::string> state() override;

 private:
  PciDevice description_;
  std::optional<pci::DeviceAdapter> adapter_;
};

}  // namespace rc1000::platform
