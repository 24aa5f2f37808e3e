#include "platform/checker/cpu_access.h"

#include <fmt/core.h>

#include "models/tlm/reporting.h"

namespace rc1000::platform {

Preview check_cpu_access(Device& device, const CpuAccess& access, const Cause& cause) {
  pci::Function& function = device.function();
  const auto& [bar, offset, bytes, value] = access;
  Preview preview;
  if (bar && !function.removed()) {
    if (!function.decodes()) function.flag_decode_off(*bar, value.has_value(), cause);
    preview = function.preview(*bar, offset, bytes, value, cause);
  }
  if (!preview.checked && offset % bytes != 0) {
    flag(device.recorder(), {Rule::kMisalignedAccess,
                             fmt::format("the {}-bit access at offset {:#x} of {} is misaligned",
                                         8 * bytes, offset, access.place()),
                             access.place(), cause});
  }
  return preview;
}

}  // namespace rc1000::platform
