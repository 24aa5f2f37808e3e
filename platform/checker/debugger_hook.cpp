// This file alone is always built without optimisation and with debugging information, so that gdb
// can show the arguments and test them.
#include <rc1000/host.h>

void rc1000_on_finding([[maybe_unused]] const char* rule, [[maybe_unused]] const char* message,
                       [[maybe_unused]] const char* file, [[maybe_unused]] int line) {}
