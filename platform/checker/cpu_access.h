// The rules for one access by a CPU to a device, applied before the access goes out.
#pragma once

#include <optional>

#include "models/pci/function.h"

namespace rc1000::platform {

struct CpuAccess {
  std::optional<unsigned> bar;  // none for configuration space
  std::uint64_t offset;
  unsigned bytes;
  std::optional<std::uint32_t> value;  // of a write

  const char* place() const;
};

// Flags what the access breaks, and says what it would start. It must lie inside its BAR.
Preview check_cpu_access(Recorder& recorder, pci::Function& device, const CpuAccess& access,
                         const Cause& cause);

}  // namespace rc1000::platform
