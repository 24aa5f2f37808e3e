#include "platform/machine/device.h"

#include <algorithm>
#include <bit>

namespace rc1000::platform {

const char* CpuAccess::place() const {
  constexpr const char* kBars[pci::kBars] = {"BAR0", "BAR1", "BAR2", "BAR3", "BAR4", "BAR5"};
  return bar ? kBars[*bar] : "configuration space";
}

Device::Device(Identity identity, const Recorder& machine)
    : identity_(std::move(identity)),
      recorder_(machine, identity_.is_named_in_diagnostics ? identity_.name : "", identity_.title) {
}

const Register* Device::register_at(unsigned bar, std::uint64_t offset) {
  for (const RegisterBlock& block : register_blocks()) {
    if (block.bar != bar) continue;
    const auto found = std::ranges::find(block.registers, offset, &Register::offset);
    if (found != block.registers.end()) return &*found;
  }
  return nullptr;
}

std::string Device::target_of(const CpuAccess& access) {
  const Register* found = access.bar ? register_at(*access.bar, access.offset) : nullptr;
  return found != nullptr ? found->name : access.place();
}

std::string describe_fields(const Register& description, std::uint32_t value) {
  constexpr std::uint32_t kAddressField = 0xFFFFFFF0;  // which is shown unshifted
  std::string text;
  for (const Field& field : description.fields) {
    if ((value & field.mask) == 0) continue;
    text += fmt::format(" {}", field.name);
    if (std::has_single_bit(field.mask)) continue;
    text += fmt::format(
        "={:#x}", field.mask == kAddressField ? value & field.mask : field_of(value, field.mask));
  }
  return text;
}

}  // namespace rc1000::platform
