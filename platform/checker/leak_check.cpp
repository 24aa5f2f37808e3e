#include "platform/checker/leak_check.h"

#include <algorithm>

#include "models/tlm/reporting.h"

namespace rc1000::platform {
namespace {

void flag_leak(Recorder& recorder, const std::string& what, std::string_view fix,
               const Cause& cause) {
  flag(recorder,
       {Rule::kLeak, what + " at close", {}, cause, fmt::format("{} before rc1000_close()", fix)});
}

void check_device_at_close(Device& device, const Cause& closing) {
  for (const auto& [description, started] : device.unfinished_work()) {
    flag_leak(device.recorder(), description, "wait for it, or abort it,", started);
  }
  const pci::InterruptLine::Demand& demand = device.function().interrupt_line().demand();
  if (demand.sources == 0) return;
  flag(device.recorder(),
       {Rule::kInterruptNotAcknowledged,
        fmt::format("the interrupt of {} is still pending at close", device.subject()),
        demand.field, demand.cause.call != 0 ? demand.cause : closing});
}

}  // namespace

void LeakCheck::at_close(const Cause& closing) {
  for (Device* device : nodes_.devices) check_device_at_close(*device, closing);
  for (const MappingTable& table : mappings_) {
    for (const MappingTable::Entry& entry : table.live()) {
      if (!entry.is_coherent) continue;
      flag_leak(recorder_,
                fmt::format("the {} bytes that this line allocated are not freed", entry.bytes),
                "call rc1000_dma_free()", entry.made);
    }
  }
  for (const auto& [key, resource] : resources_) {
    flag_leak(recorder_, fmt::format("the {} from this line is not released", resource.name),
              fmt::format("call {}()", resource.release_call), resource.acquired);
  }
}

void LeakCheck::at_exit_without_close() {
  const bool has_work = std::ranges::any_of(nodes_.devices, [](Device* device) {
    return device->has_pending_work() || device->slot().bridge->has_posted_writes();
  });
  if (!has_work || !recorder_.checks(Rule::kLeak) ||
      std::ranges::any_of(recorder_.diagnostics(), is_error)) {
    return;
  }
  recorder_.report({Severity::kWarning, "not-closed",
                    "the program ends without rc1000_close(), so its last writes or its DMA are "
                    "neither carried out nor checked",
                    now()});
}

}  // namespace rc1000::platform
