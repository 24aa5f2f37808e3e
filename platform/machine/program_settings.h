// How a user's own program gets its settings, and hears of diagnostics.
#pragma once

#include "base/diagnostics.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {

// The program's `assignments`, which may be null, then RC1000_CONFIG, then RC1000_SET.
Settings program_settings(const char* assignments);

// Prints on standard error. Only the program can tell whether an injected fault has made it fail,
// so the first brings the command that replays the run.
Diagnostics::Listener program_listener(const Settings& settings);

}  // namespace rc1000::platform
