// PCI enumeration: finds the functions on a bus and assigns their resources.
#include "models/host/firmware.h"

#include <rc1000/regs/pci.h>

namespace rc1000::host {
namespace {

constexpr std::uint16_t kNoVendor = 0xFFFF;

// One slot's configuration space.
struct Slot {
  Bridge& bridge;
  unsigned number;

  Bridge::Access at(unsigned offset, unsigned bytes) const {
    return {pci::Space::kConfig, pci::config_address(number, offset), bytes, {}};
  }
  std::uint32_t read(unsigned offset, unsigned bytes) const {
    return bridge.read(at(offset, bytes)).value;
  }
  void write(unsigned offset, unsigned bytes, std::uint32_t value) const {
    bridge.write(at(offset, bytes), value);
  }
};

// Sizes the BAR, and allocates its address window from the start of `free`.
FoundFunction::Window place_bar(const Slot& slot, unsigned bar, FoundFunction::Window& free) {
  const unsigned offset = RC1000_PCI_BAR0 + bar * pci::kWordBytes;
  slot.write(offset, 4, UINT32_MAX);
  const std::uint32_t bytes = ~(slot.read(offset, 4) & RC1000_PCI_BAR_ADDRESS) + 1;

  FoundFunction::Window window;
  if (bytes != 0) {
    const std::uint64_t aligned = divide_up(free.address, bytes) * bytes;
    const std::uint64_t used = aligned + bytes - free.address;
    if (used <= free.bytes) {
      window = {aligned, bytes};
      free = {free.address + used, free.bytes - used};
    }
  }
  slot.write(offset, 4, static_cast<std::uint32_t>(window.address));
  return window;
}

}  // namespace

std::vector<FoundFunction> enumerate(Bridge& bridge, const BusPlan& plan) {
  std::vector<FoundFunction> found;
  FoundFunction::Window free = plan.window;
  for (unsigned number = 0; number < pci::kSlots; ++number) {
    const Slot slot{bridge, number};
    const auto vendor_id = static_cast<std::uint16_t>(slot.read(RC1000_PCI_VENDOR, 2));
    if (vendor_id == kNoVendor) continue;

    FoundFunction& function = found.emplace_back();
    function.bridge = &bridge;
    function.slot = number;
    function.vendor_id = vendor_id;
    function.device_id = static_cast<std::uint16_t>(slot.read(RC1000_PCI_DEVICE, 2));
    function.interrupt = plan.first_interrupt + number % kInterruptsPerBus;
    for (unsigned bar = 0; bar < pci::kBars; ++bar) function.bars[bar] = place_bar(slot, bar, free);
    slot.write(RC1000_PCI_LATENCY_TIMER, 1, plan.latency_timer);
    slot.write(RC1000_PCI_INTERRUPT_LINE, 1, function.interrupt);
  }
  return found;
}

}  // namespace rc1000::host
