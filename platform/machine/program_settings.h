// The settings and the diagnostic listener for a user's program.
#pragma once

#include "base/diagnostics.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {

// `rc1000 exec` names a file in this variable. Every process appends the rules of its errors to it.
inline constexpr const char* kErrorFileVariable = "RC1000_ERROR_FILE";

// `rc1000 replay` sets the first to the RecordingRequest::machine that it repeats, and only that
// machine is recorded. The second is the time in picoseconds at which to call rc1000_on_break().
inline constexpr const char* kReplayMachineVariable = "RC1000_REPLAY_MACHINE";
inline constexpr const char* kReplayBreakVariable = "RC1000_REPLAY_BREAK";

// Applies the program's `assignments` (which may be null), then the file in $RC1000_CONFIG, then
// $RC1000_SET. Later values override earlier ones.
Settings program_settings(const char* assignments);

// Prints diagnostics on standard error. If faults are injected, the first diagnostic is followed by
// the command that replays the run, because the library cannot know whether the program will fail.
Diagnostics::Listener program_listener(const Settings& settings);

}  // namespace rc1000::platform
