// Converts the settings fault.* into Fault objects, which decide when a model injects a fault.
#pragma once

#include <string_view>

#include "models/tlm/fault.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {

// Whether fault.node and fault.device allow injected faults in this device. Throws Error if
// fault.node is not a node's number.
bool is_exposed_to_faults(const Settings& settings, std::string_view device, unsigned node);

// Returns the injected fault for the setting `key`, such as "fault.bit_flip". Each fault has an
// independent random sequence, seeded from the setting `seed`, `key`, the device and the node.
Fault device_fault(const Settings& settings, std::string_view key, std::string_view device,
                   unsigned node);

}  // namespace rc1000::platform
