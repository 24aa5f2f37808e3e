// Applies the policies of the settings check.*, for the host API, a guest and CardModule.
#pragma once

#include "base/diagnostics.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {

// Sets each rule's policy (abort, fail, warn or off) from its check.* setting.
void apply_policies(const Settings& settings, Diagnostics& diagnostics);

// Calls rc1000_on_finding() with a new diagnostic, so that a breakpoint there stops the program.
void show_to_debugger(const Diagnostic& diagnostic);

// For the policy `abort`: the final message, and termination of the process by SIGABRT.
std::string reason_to_abort(const Diagnostic& violation);
[[noreturn]] void abort_for(const std::string& reason);

}  // namespace rc1000::platform
