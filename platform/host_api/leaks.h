// What a program has left behind as it closes the machine.
#pragma once

#include "platform/host_api/machine.h"

namespace rc1000::platform {

void flag_leaks(Machine& machine, const Cause& closing);

}  // namespace rc1000::platform
