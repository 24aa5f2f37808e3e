// The program's exit statuses.
#pragma once

#include <functional>

namespace rc1000::cli {

// `qemu`, `uml` and `exec` may also return the status of the command that they run.
enum class Exit { kSuccess = 0, kRunFailed = 1, kBadInput = 2 };

// Runs the command. An exception becomes one line on standard error and an exit status.
int exit_status_of(const std::function<Exit()>& command);

}  // namespace rc1000::cli
