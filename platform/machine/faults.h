// Converts the settings fault.* into the models' Fault objects.
#pragma once

#include <string_view>

#include "models/tlm/fault.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {

// Whether fault.node and fault.device allow faults there. Throws Error if fault.node names no node.
bool is_exposed_to_faults(const Settings& settings, std::string_view device, unsigned node);

// Each fault has random numbers of its own, from the seed, the key, the device and the node.
Fault device_fault(const Settings& settings, std::string_view key, std::string_view device,
                   unsigned node);

}  // namespace rc1000::platform
