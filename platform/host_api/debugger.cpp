// The functions for gdb. This file alone is always built without optimisation and with
// debugging information, so that gdb knows their types, and can show and test the arguments.
#include <rc1000/host.h>

#include "platform/host_api/dump.h"

void rc1000_on_finding([[maybe_unused]] const char* rule, [[maybe_unused]] const char* message,
                       [[maybe_unused]] const char* file, [[maybe_unused]] int line) {}

void rc1000_on_break() {}

void rc1000_dump() {
  rc1000::platform::print_dump();
}
