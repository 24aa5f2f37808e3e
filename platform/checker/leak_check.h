// What a program has left behind as it closes the machine.
#pragma once

#include "platform/host_api/call.h"

namespace rc1000::platform {

void flag_leaks(Machine& machine, const Cause& closing);

// The program exits with the machine open.
void warn_of_work_left_at_exit(Machine& machine);

}  // namespace rc1000::platform
