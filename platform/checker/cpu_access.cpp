#include "platform/checker/cpu_access.h"

#include <fmt/core.h>

#include "models/tlm/reporting.h"

namespace rc1000::platform {

const char* CpuAccess::place() const {
  constexpr const char* kBars[pci::kBars] = {"BAR0", "BAR1", "BAR2", "BAR3", "BAR4", "BAR5"};
  return bar ? kBars[*bar] : "configuration space";
}

Preview check_cpu_access(Recorder& recorder, pci::Function& device, const CpuAccess& access,
                         const Cause& cause) {
  const auto& [bar, offset, bytes, value] = access;
  Preview preview;
  if (bar && !device.removed()) {
    if (!device.decodes()) device.flag_decode_off(*bar, value.has_value(), cause);
    preview = device.preview(*bar, offset, bytes, value, cause);
  }
  if (!preview.checked && offset % bytes != 0) {
    flag(recorder, {Rule::kMisalignedAccess,
                    fmt::format("the {}-bit access at offset {:#x} of {} is misaligned", 8 * bytes,
                                offset, access.place()),
                    access.place(), cause});
  }
  return preview;
}

}  // namespace rc1000::platform
