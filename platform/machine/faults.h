// The settings fault.*, as the models take them.
#pragma once

#include <string_view>

#include "models/tlm/fault.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {

// Whether fault.node lets faults strike this node. Throws Error if it names none of the machine's.
bool is_exposed_to_faults(const Settings& settings, unsigned node);

// `place` and `node` tell apart the models that have the same fault, so that they do not strike in
// step.
Fault fault_for(const Settings& settings, std::string_view key, std::string_view place,
                unsigned node);

}  // namespace rc1000::platform
