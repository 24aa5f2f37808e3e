// Checks one CPU access to a device, before the access is issued on the bus.
#pragma once

#include "platform/machine/device.h"

namespace rc1000::platform {

// Reports the rules that the access violates, and returns a preview of its effect. The access must
// lie inside its BAR.
Preview check_cpu_access(Device& device, const CpuAccess& access, const Cause& cause);

}  // namespace rc1000::platform
