// Finding devices, their configuration space, and their registers.
#include <rc1000/regs/pci.h>

#include "platform/design_catalog.h"
#include "platform/host_api/machine.h"

using namespace rc1000;
using namespace rc1000::platform;

struct rc1000_bar {
  static constexpr std::string_view kName = "BAR";
  host::Bridge& bridge;
  unsigned index;
  host::FoundFunction::Window window;
};

namespace {

void check_span(std::string_view place, std::uint64_t size, std::uint64_t offset, unsigned bytes) {
  if (bytes != 1 && bytes != 2 && bytes != 4) {
    throw Error(RC1000_E_ARGUMENT, "an access is 1, 2 or 4 bytes wide, not {}", bytes);
  }
  if (offset % bytes != 0) {
    throw Error(RC1000_E_ARGUMENT, "a {}-byte access at offset {:#x} of {} is misaligned", bytes,
                offset, place);
  }
  if (offset >= size) {
    throw Error(RC1000_E_ARGUMENT, "offset {:#x} is outside {}, which has {:#x} bytes", offset,
                place, size);
  }
}

host::Bridge::Access config_access(const rc1000_device& device, unsigned offset, unsigned bytes,
                                   const Call& call) {
  check_span("configuration space", pci::kConfigBytes, offset, bytes);
  return {pci::Space::kConfig, pci::config_address(device.function.slot, offset), bytes,
          call.cause};
}

host::Bridge::Access bar_access(const rc1000_bar& bar, std::uint64_t offset, unsigned bytes,
                                const Call& call) {
  if (call.record != nullptr) {
    call.record->address = bar.window.address + offset;
    call.record->bytes = bytes;
    call.record->details.add("bar", bar.index).add("offset", offset);
  }
  check_span("the BAR", bar.window.bytes, offset, bytes);
  return {pci::Space::kMemory, bar.window.address + offset, bytes, call.cause};
}

rc1000_status set_command_bit(const Site& site, rc1000_device* device, std::uint32_t bit, bool on) {
  return timed(site, [&](Machine& machine, const Call& call) {
    const auto target = machine.handles.get(device);
    host::Bridge& bridge = *target->function.bridge;
    const auto access = config_access(*target, RC1000_PCI_COMMAND, 2, call);
    bridge.write(access, (bridge.read(access).value & ~bit) | flag_if(on, bit));
  });
}

bool matches(std::uint16_t wanted, std::uint16_t id) {
  return wanted == RC1000_ANY_ID || wanted == id;
}

}  // namespace

rc1000_status rc1000_find_device_at(RC1000_SITE, rc1000_node* node, uint16_t vendor_id,
                                    uint16_t device_id, unsigned index, rc1000_device** device) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call&) {
    unsigned count = 0;
    for (rc1000_device* candidate : machine.handles.get(node)->devices) {
      const host::FoundFunction& function = machine.handles.get(candidate)->function;
      if (matches(vendor_id, function.vendor_id) && matches(device_id, function.device_id) &&
          count++ == index) {
        required(device, "device") = candidate;
        return;
      }
    }
    throw Error(RC1000_E_NOT_FOUND, "there is no device {:04x}:{:04x} with index {}; {} were found",
                vendor_id, device_id, index, count);
  });
}

rc1000_status rc1000_config_read_at(RC1000_SITE, rc1000_device* device, unsigned offset,
                                    unsigned bytes, uint32_t* value) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    uint32_t& result = required(value, "value");
    const auto target = machine.handles.get(device);
    result = target->function.bridge->read(config_access(*target, offset, bytes, call)).value;
  });
}

rc1000_status rc1000_config_write_at(RC1000_SITE, rc1000_device* device, unsigned offset,
                                     unsigned bytes, uint32_t value) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    const auto target = machine.handles.get(device);
    target->function.bridge->write(config_access(*target, offset, bytes, call), value);
  });
}

rc1000_status rc1000_set_decode_at(RC1000_SITE, rc1000_device* device, int on) {
  return set_command_bit({__func__, file, line}, device, RC1000_PCI_COMMAND_MEMORY, on != 0);
}

rc1000_status rc1000_set_master_at(RC1000_SITE, rc1000_device* device, int on) {
  return set_command_bit({__func__, file, line}, device, RC1000_PCI_COMMAND_MASTER, on != 0);
}

rc1000_status rc1000_load_design_at(RC1000_SITE, rc1000_device* device, const char* design) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    const auto target = machine.handles.get(device);
    if (!target->is_card()) {
      throw Error(RC1000_E_UNSUPPORTED, "only the RC1000 has an FPGA to load a design into");
    }
    const fpga::Design chosen =
        design != nullptr ? open_design(design, machine.settings) : machine.design;
    if (std::exchange(target->loading_design, true)) {
      throw Error(RC1000_E_BUSY, "another thread is loading a design");
    }
    target->node.board.fpga.configure(chosen, call.cause);
    target->loading_design = false;
  });
}

rc1000_status rc1000_map_bar_at(RC1000_SITE, rc1000_device* device, unsigned index,
                                rc1000_bar** bar) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call&) {
    rc1000_bar*& result = required(bar, "bar");
    const host::FoundFunction& function = machine.handles.get(device)->function;
    if (index >= pci::kBars || function.bars[index].bytes == 0) {
      throw Error(RC1000_E_NOT_FOUND, "the device {:04x}:{:04x} has no BAR{}", function.vendor_id,
                  function.device_id, index);
    }
    result = machine.handles.add(
        std::make_shared<rc1000_bar>(rc1000_bar{*function.bridge, index, function.bars[index]}));
  });
}

rc1000_status rc1000_unmap_bar_at(RC1000_SITE, rc1000_bar* bar) {
  return timed({__func__, file, line},
               [&](Machine& machine, const Call&) { machine.handles.remove(bar); });
}

rc1000_status rc1000_read_at(RC1000_SITE, unsigned bytes, rc1000_bar* bar, uint64_t offset,
                             uint32_t* value) {
  if (value != nullptr) *value = bytes < sizeof *value ? (1U << (8 * bytes)) - 1 : UINT32_MAX;
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    uint32_t& result = required(value, "value");
    const auto window = machine.handles.get(bar);
    const auto answer = window->bridge.read(bar_access(*window, offset, bytes, call));
    if (answer.response != tlm::TLM_OK_RESPONSE) {
      const bool unclaimed = answer.response == tlm::TLM_ADDRESS_ERROR_RESPONSE;
      throw Error(RC1000_E_BUS, "the read of offset {:#x} of BAR{} ended in a {}{}", offset,
                  window->index, pci::abort_name(answer.response),
                  unclaimed ? "; is decoding on? See rc1000_set_decode()" : "");
    }
    result = answer.value;
    if (call.record != nullptr) call.record->value = result;
  });
}

rc1000_status rc1000_write_at(RC1000_SITE, unsigned bytes, rc1000_bar* bar, uint64_t offset,
                              uint32_t value) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    const auto window = machine.handles.get(bar);
    if (call.record != nullptr) call.record->value = value;
    window->bridge.write(bar_access(*window, offset, bytes, call), value);
  });
}
