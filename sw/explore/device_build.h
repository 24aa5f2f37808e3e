// Builds a user's PCI device, and generates the header of its registers (docs/devices.md).
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/observer.h"

namespace rc1000::explore {

struct DeviceRequest {
  std::vector<std::filesystem::path> sources;
  std::vector<std::filesystem::path> include_folders;
  std::vector<std::string> defines;  // NAME or NAME=VALUE
};

// Each returns the contents of the output file. The tools' messages go to the observer. Both throw
// Error, as bad input if a source has errors.
std::string build_device(const DeviceRequest& request, Observer& observer);
std::string register_header(const std::filesystem::path& description, Observer& observer);

}  // namespace rc1000::explore
