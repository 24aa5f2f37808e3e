// The calls for a driver's tests: diagnostics, armed faults, and reads with no side effect.
#include <algorithm>

#include "base/text.h"
#include "platform/host_api/call.h"

using namespace rc1000;
using namespace rc1000::platform;

rc1000_status rc1000_diagnostic_count(rc1000_machine* machine, size_t* count) {
  return untimed([&](Machine& current) {
    current.handles.get(machine);
    required(count, "count") = current.recorder.diagnostics().size();
  });
}

rc1000_status rc1000_get_diagnostic(rc1000_machine* machine, size_t index,
                                    rc1000_diagnostic* diagnostic) {
  return untimed([&](Machine& current) {
    current.handles.get(machine);
    const std::vector<Diagnostic>& all = current.recorder.diagnostics();
    if (index >= all.size())
      throw Error(RC1000_E_NOT_FOUND, "there is no diagnostic {}; there are {}", index, all.size());
    const auto kept = [&](const std::string& text) {
      return current.texts.insert(text).first->c_str();
    };
    const Diagnostic& found = all[index];
    required(diagnostic, "diagnostic") = {is_error(found) ? 1 : 0,
                                          kept(found.rule),
                                          kept(found.message),
                                          kept(found.fix),
                                          kept(found.place),
                                          kept(found.device),
                                          found.cause.file != nullptr ? found.cause.file : "",
                                          found.cause.line,
                                          found.time_ps};
  });
}

rc1000_status rc1000_arm_fault(rc1000_device* device, const char* fault, unsigned skip) {
  return untimed([&](Machine& machine) {
    const auto target = machine.handles.get(device);
    std::string name = lowered(trimmed(&required(fault, "fault")));
    if (name.starts_with("fault.")) name.erase(0, name.find('.') + 1);
    if (std::ranges::count(fault_names(), name) == 0) {
      throw Error(RC1000_E_ARGUMENT, "{} is not a fault that can be armed{}", name,
                  suggestion_or_list(name, fault_names()));
    }
    const unsigned node = target->node.model.number;
    if (!machine.schedule.arm(name, target->model.name(), node, skip) &&
        !(machine.network && machine.schedule.arm(name, "network", node, skip))) {
      throw Error(RC1000_E_UNSUPPORTED, "{} has no fault {}", target->model.title(), name);
    }
  });
}

rc1000_status rc1000_peek(rc1000_device* device, unsigned bar, uint64_t offset, unsigned bytes,
                          uint32_t* value) {
  return untimed([&](Machine& machine) {
    uint32_t& result = required(value, "value");
    Device& model = machine.handles.get(device)->model;
    const bool is_config = bar == RC1000_CONFIG_SPACE;
    const std::uint64_t size = is_config          ? pci::kConfigBytes
                               : bar < pci::kBars ? model.function().header().bars[bar].bytes
                                                  : 0;
    if (size == 0) throw Error(RC1000_E_NOT_FOUND, "{} has no BAR{}", model.title(), bar);
    const CpuAccess access{is_config ? std::nullopt : std::optional(bar), offset, bytes};
    if ((bytes != 1 && bytes != 2 && bytes != 4) || offset % bytes != 0 || offset >= size) {
      throw Error(RC1000_E_ARGUMENT,
                  "{} bytes at offset {:#x} are not an aligned 1, 2 or 4 bytes within {}", bytes,
                  offset, access.place());
    }
    if (SramBanks* banks = model.banks()) banks->contents();  // the FPGA may lag
    const auto found = model.function().try_peek(access.bar, offset, bytes);
    if (!found) {
      throw Error(RC1000_E_UNSUPPORTED, "{} cannot show offset {:#x} of {} without a side effect",
                  model.title(), offset, access.place());
    }
    result = *found;
  });
}

rc1000_status rc1000_peek_sram(rc1000_device* device, uint64_t address, void* buffer,
                               size_t bytes) {
  return untimed([&](Machine& machine) {
    Device& model = machine.handles.get(device)->model;
    if (model.banks() == nullptr)
      throw Error(RC1000_E_UNSUPPORTED, "{} has no SRAM", model.title());
    const std::span<const std::uint8_t> sram = model.banks()->contents();
    if (address > sram.size() || bytes > sram.size() - address) {
      throw Error(RC1000_E_ARGUMENT, "{} bytes from address {:#x} pass the end of the SRAM", bytes,
                  address);
    }
    if (bytes == 0) return;
    std::ranges::copy(sram.subspan(address, bytes),
                      &required(static_cast<std::uint8_t*>(buffer), "buffer"));
  });
}
