#include "platform/host_api/leaks.h"

#include <rc1000/regs/plx9080.h>

#include "models/tlm/kernel_time.h"
#include "models/tlm/reporting.h"

namespace rc1000::platform {
namespace {

void leak(Machine& machine, const std::string& what, std::string_view remedy, const Cause& made) {
  flag(
      machine.recorder,
      {Rule::kLeak, what + " at close", {}, made, fmt::format("{} before rc1000_close()", remedy)});
}

void flag_leaks_on(Machine& machine, rc1000_node& node, const Cause& closing) {
  board::Plx9080& plx = node.models.board.plx;
  for (unsigned channel = 0; channel < board::DmaEngine::kChannels && !plx.removed(); ++channel) {
    if ((plx.peek(RC1000_CARD_BAR_PLX, PLX9080_DMACSR0 + channel, 1) & PLX9080_DMACSR_DONE) != 0)
      continue;
    leak(machine,
         fmt::format("the transfer that this line started on DMA channel {} is not done", channel),
         "wait for it, or abort it,", plx.dma_engine().latest_run(channel));
  }
  for (rc1000_device* handle : node.devices) {
    const auto device = machine.handles.get(handle);
    if (device->handler) {
      leak(machine, "the handler that this line requested is still there", "call rc1000_irq_free()",
           device->handler_requested);
    }
    const pci::InterruptLine::Demand& demand = device->model.interrupt_line().demand();
    if (demand.sources == 0) continue;
    flag(machine.recorder,
         {Rule::kInterruptNotAcknowledged,
          fmt::format("the interrupt of {} is still pending at close", device->title()),
          demand.field, demand.cause.call != 0 ? demand.cause : closing});
  }
  for (const MappingTable::Entry& entry : node.mapping_table.live()) {
    if (!entry.is_coherent) continue;
    leak(machine, fmt::format("the {} bytes that this line allocated are not freed", entry.bytes),
         "call rc1000_dma_free()", entry.made);
  }
}

bool has_work_left(const Node& node) {
  const board::DmaEngine& engine = node.board.plx.dma_engine();
  return node.host.pci.has_posted_writes() || engine.makes_progress(0) ||
         engine.makes_progress(1) || node.gpu.is_busy();
}

}  // namespace

void flag_leaks(Machine& machine, const Cause& closing) {
  for (const auto& node : machine.nodes) flag_leaks_on(machine, *node, closing);
  for (const Handles::Outstanding& outstanding : machine.handles.outstanding()) {
    leak(machine, fmt::format("the {} handle from this line is still open", outstanding.name),
         fmt::format("call {}()", outstanding.ender), outstanding.made);
  }
}

void warn_of_work_left_at_exit(Machine& machine) {
  const bool is_left = std::ranges::any_of(
      machine.nodes, [](const auto& node) { return has_work_left(node->models); });
  if (!is_left || !machine.recorder.checks(Rule::kLeak) ||
      std::ranges::any_of(machine.recorder.diagnostics(), is_error)) {
    return;
  }
  machine.recorder.report({Severity::kWarning, "not-closed",
                           "the program ends without rc1000_close(), so its last writes or its "
                           "DMA are neither carried out nor checked",
                           now()});
}

}  // namespace rc1000::platform
