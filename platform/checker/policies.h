// What the settings check.* make of a finding, wherever the board is used.
#pragma once

#include "platform/settings/settings.h"
#include "traces/diagnostics.h"

namespace rc1000::platform {

void apply_policies(const Settings& settings, Diagnostics& diagnostics);

// Passes a new diagnostic through rc1000_on_finding().
void show_to_debugger(const Diagnostic& diagnostic);

std::string reason_to_abort(const Diagnostic& finding);
[[noreturn]] void abort_for(const std::string& reason);

}  // namespace rc1000::platform
