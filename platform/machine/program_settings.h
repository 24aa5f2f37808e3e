// The settings and the diagnostic listener for a user's program.
#pragma once

#include "base/diagnostics.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {

// The program's `assignments`, which may be null, then RC1000_CONFIG, then RC1000_SET.
Settings program_settings(const char* assignments);

// Prints diagnostics on standard error. If faults are injected, the first diagnostic is followed by
// the command that replays the run, because the library cannot know whether the program will fail.
Diagnostics::Listener program_listener(const Settings& settings);

}  // namespace rc1000::platform
