#include "platform/host_api/dump.h"

#include <cstdio>

#include "base/quoting.h"
#include "platform/checker/dump.h"
#include "platform/host_api/call.h"

namespace rc1000::platform {

void print_dump() {
  inspect([] {
    if (!current_machine()) return fmt::print(stderr, "rc1000: no machine is open\n");
    for (const std::string& line : dump_of(current_machine()->checker)) {
      fmt::print(stderr, "{}\n", printable(line));
    }
  });
}

}  // namespace rc1000::platform
