#include "platform/faults.h"

namespace rc1000::platform {

Fault fault_for(const Settings& settings, std::string_view key, std::string_view place) {
  std::uint64_t seed = scramble(settings.number("seed"));
  for (const std::string_view name : {key, place}) {
    for (const char letter : name) seed = scramble(seed + static_cast<unsigned char>(letter));
  }
  const std::uint64_t limit = settings.number("fault.limit");
  return Fault({std::string(key), settings.number(key), seed, settings.number("fault.delay"),
                settings.window("fault.window"), limit != 0 ? limit : UINT64_MAX});
}

}  // namespace rc1000::platform
