// Finding devices, their configuration space, and their registers.
#include <rc1000/regs/pci.h>

#include "models/tlm/reporting.h"
#include "platform/checker/cpu_access.h"
#include "platform/host_api/call.h"

using namespace rc1000;
using namespace rc1000::platform;

struct rc1000_bar {
  static constexpr std::string_view kName = "BAR";
  static constexpr std::string_view kReleaseCall = "rc1000_unmap_bar";
  rc1000_device& device;
  unsigned index;
  host::FoundFunction::Window window;
};

namespace {

// Where an access goes, and what it writes.
struct Target : CpuAccess {
  const rc1000_device& device;
  std::uint64_t size;
};

std::uint32_t all_ones(unsigned bytes) {
  return bytes < sizeof(std::uint32_t) ? (1U << (8 * bytes)) - 1 : UINT32_MAX;
}

// Checks an access before it is issued. Returns whether it is inside its BAR or address space.
bool check_rules(const Call& call, const Target& target) {
  const auto [offset, bytes] = std::pair(target.offset, target.bytes);
  if (bytes != 1 && bytes != 2 && bytes != 4) {
    throw Error(RC1000_E_ARGUMENT, "an access is 1, 2 or 4 bytes wide, not {}", bytes);
  }
  const bool inside = offset < target.size && bytes <= target.size - offset;
  Preview preview;
  if (!inside) {
    flag(target.device.model.recorder(),
         {Rule::kUnmappedAccess,
          fmt::format("offset {:#x} is outside {}, which has {:#x} bytes", offset, target.place(),
                      target.size),
          target.place(), call.cause});
  } else {
    preview = check_cpu_access(target.device.model, target, call.cause);
  }
  fail_for_own_violation(call);
  if (preview.starts_dma) target.device.node.mappings.expect_dma();
  return inside;
}

// If the BAR has been moved since firmware assigned it, returns an explanation. Otherwise empty.
std::string explain_moved_bar(const Target& target, std::uint64_t base) {
  pci::Function& model = target.device.model.function();
  if (!target.bar || !model.decodes() || model.removed()) return {};
  const std::uint32_t present = model.peek({}, RC1000_PCI_BAR0 + 4 * *target.bar, 4);
  if (present == base) return {};
  const bool is_sized = present == static_cast<std::uint32_t>(-target.size);
  return fmt::format("{} holds {:#010x}{}, but firmware put it at {:#010x}", target.place(),
                     present, is_sized ? ", as it does after sizing" : "", base);
}

// Checks and performs one access. Returns the value read.
std::uint32_t perform_access(Machine& machine, const Call& call, const Target& target,
                             std::uint64_t base) {
  call.caller.subject = target.offset;  // for the loop check, if the access fails early
  if (!check_rules(call, target)) return all_ones(target.bytes);
  const pci::Function& model = target.device.model.function();
  const std::string moved = explain_moved_bar(target, base);
  host::Bridge& bridge = *target.device.function.bridge;
  const host::Bridge::Access request{target.bar ? pci::Space::kMemory : pci::Space::kConfig,
                                     base + target.offset,
                                     target.bytes,
                                     call.cause,
                                     target.place(),
                                     !model.decodes(),
                                     moved};
  const host::Bridge::Answer answer =
      target.value ? bridge.write(request, *target.value) : bridge.read(request);
  machine.checker.loops.note_poll(
      call, {target.value ? Poll::Kind::kWrite : Poll::Kind::kRead, answer.value,
             &target.device.model, target.bar, target.offset});
  if (answer.response == tlm::TLM_OK_RESPONSE) {
    machine.checker.races.accessed(call.cause, target.device.model, target, answer.value);
    if (target.value) machine.preemption.note_write(call, target.device.model, target);
    return answer.value;
  }
  fail_for_own_violation(call);
  const std::string reason = model.removed()                  ? "the card has been removed"
                             : target.bar && !model.decodes() ? "memory decoding is off"
                                                              : answer.reason;
  const std::string message =
      fmt::format("the {} of offset {:#x} of {} ended in a {}{}{}", target.value ? "write" : "read",
                  target.offset, target.place(), pci::abort_name(answer.response),
                  reason.empty() ? "" : "; ", reason);
  if (!model.removed() && !answer.reason.empty())
    flag(target.device.model.recorder(), {Rule::kReadAborted, message, target.place(), call.cause});
  throw Error(RC1000_E_BUS, "{}", message);
}

std::uint32_t config_access(Machine& machine, const Call& call, rc1000_device* handle,
                            unsigned offset, unsigned bytes,
                            std::optional<std::uint32_t> value = {}) {
  const auto device = machine.handles.get(handle);
  return perform_access(machine, call, {{{}, offset, bytes, value}, *device, pci::kConfigBytes},
                        pci::config_address(device->function.slot, 0));
}

std::uint32_t bar_access(Machine& machine, const Call& call, rc1000_bar* handle,
                         std::uint64_t offset, unsigned bytes,
                         std::optional<std::uint32_t> value = {}) {
  const auto bar = machine.handles.get(handle);
  if (call.record != nullptr) {
    call.record->address = bar->window.address + offset;
    call.record->bytes = bytes;
    if (value) call.record->set_value(*value, call.cause.is_secret);
    call.record->details.add("bar", bar->index).add("offset", offset);
  }
  return perform_access(machine, call,
                        {{bar->index, offset, bytes, value}, bar->device, bar->window.bytes},
                        bar->window.address);
}

rc1000_status set_command_bit(const Site& site, rc1000_device* device, std::uint32_t bit, bool on) {
  return timed(site, [&](Machine& machine, const Call& call) {
    const std::uint32_t others = config_access(machine, call, device, RC1000_PCI_COMMAND, 2) & ~bit;
    config_access(machine, call, device, RC1000_PCI_COMMAND, 2, others | flag_if(on, bit));
    fail_for_violations(call);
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
  if (value != nullptr) *value = all_ones(bytes);
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    uint32_t& result = required(value, "value");
    result = config_access(machine, call, device, offset, bytes);
    fail_for_violations(call);
  });
}

rc1000_status rc1000_config_write_at(RC1000_SITE, rc1000_device* device, unsigned offset,
                                     unsigned bytes, uint32_t value) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    config_access(machine, call, device, offset, bytes, value);
    fail_for_violations(call);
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
    machine.handles.get(device)->model.load_design(design, call.cause);
  });
}

rc1000_status rc1000_sram_pointer_at(RC1000_SITE, rc1000_device* device, void** pointer) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    void*& result = required(pointer, "pointer");
    result =
        machine.checker.sram_pointers.pointer_to(machine.handles.get(device)->model, call.cause);
  });
}

rc1000_status rc1000_map_bar_at(RC1000_SITE, rc1000_device* device, unsigned index,
                                rc1000_bar** bar) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    rc1000_bar*& result = required(bar, "bar");
    const auto target = machine.handles.get(device);
    const host::FoundFunction& function = target->function;
    if (index >= pci::kBars || function.bars[index].bytes == 0) {
      throw Error(RC1000_E_NOT_FOUND, "the device {:04x}:{:04x} has no BAR{}", function.vendor_id,
                  function.device_id, index);
    }
    result = machine.handles.add(
        std::make_shared<rc1000_bar>(rc1000_bar{*target, index, function.bars[index]}), call.cause);
  });
}

rc1000_status rc1000_unmap_bar_at(RC1000_SITE, rc1000_bar* bar) {
  return timed({__func__, file, line},
               [&](Machine& machine, const Call&) { machine.handles.remove(bar); });
}

rc1000_status rc1000_read_at(RC1000_SITE, unsigned bytes, rc1000_bar* bar, uint64_t offset,
                             uint32_t* value) {
  if (value != nullptr) *value = all_ones(bytes);
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    uint32_t& result = required(value, "value");
    result = bar_access(machine, call, bar, offset, bytes);
    if (call.record != nullptr) call.record->set_value(result, call.cause.is_secret);
    fail_for_violations(call);
  });
}

rc1000_status rc1000_write_at(RC1000_SITE, unsigned bytes, rc1000_bar* bar, uint64_t offset,
                              uint32_t value) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    bar_access(machine, call, bar, offset, bytes, value);
    fail_for_violations(call);
  });
}
