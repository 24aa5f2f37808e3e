// The machine as a debugger sees it.
#pragma once

namespace rc1000::platform {

// rc1000_dump().
void dump_machine();

}  // namespace rc1000::platform
