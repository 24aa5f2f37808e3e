#include "platform/host_api/dump.h"

#include <fmt/format.h>
#include <rc1000/regs/plx9080.h>

#include <cstdio>

#include "base/quoting.h"
#include "base/units.h"
#include "models/tlm/kernel_time.h"
#include "platform/checker/device_state.h"
#include "platform/host_api/waits.h"

namespace rc1000::platform {
namespace {

constexpr unsigned kDescriptorsShown = 8;
constexpr std::uint32_t kAddressField = 0xFFFFFFF0;  // which is shown where it stands

std::string fields_of(const Register& description, std::uint32_t value) {
  std::string text;
  for (const Field& field : description.fields) {
    if ((value & field.mask) == 0) continue;
    text += fmt::format(" {}", field.name);
    if (!std::has_single_bit(field.mask))
      text += fmt::format(
          "={:#x}", field.mask == kAddressField ? value & field.mask : field_of(value, field.mask));
  }
  return text;
}

void add_registers(std::vector<std::string>& lines, const RegisterBlock& block) {
  lines.emplace_back(fmt::format("{}, all but those that are 0", block.title));
  for (const Register& description : block.registers) {
    const std::uint32_t value =
        block.function.peek(block.bar, description.offset, description.bytes);
    if (value == 0 || std::string_view(description.name).ends_with("_ALIAS")) continue;
    lines.push_back(
        fmt::format("  {:02x} {:<15}{:#010x}{}", description.offset, description.name, value,
                    description.fields.size() > 1 ? fields_of(description, value) : ""));
  }
}

std::optional<plx9080_descriptor> descriptor_at(Node& node, std::uint32_t pointer) {
  plx9080_descriptor descriptor{};
  Payload payload;
  payload.prepare(tlm::TLM_READ_COMMAND, pointer & PLX9080_DMADPR_NEXT, &descriptor,
                  sizeof descriptor);
  const unsigned bytes = (pointer & PLX9080_DMADPR_IN_PCI) != 0
                             ? node.host.memory.debug(payload)
                             : node.board.plx.local->transport_dbg(payload);
  return bytes == sizeof descriptor ? std::optional(descriptor) : std::nullopt;
}

void add_descriptors(std::vector<std::string>& lines, Node& node, unsigned channel) {
  const auto get = [&](std::uint32_t offset) {
    return node.board.plx.peek(RC1000_CARD_BAR_PLX, board::DmaEngine::offset_for(channel, offset),
                               4);
  };
  std::uint32_t pointer = get(PLX9080_DMADPR0);
  if ((get(PLX9080_DMAMODE0) & PLX9080_DMAMODE_CHAIN) == 0 || (pointer & PLX9080_DMADPR_LAST) != 0)
    return;
  const Register& layout = *register_at(node, node.board.plx, RC1000_CARD_BAR_PLX, PLX9080_DMADPR0);
  lines.push_back(fmt::format("The descriptors that DMA channel {} has yet to read", channel));
  for (unsigned shown = 0; (pointer & PLX9080_DMADPR_LAST) == 0; ++shown) {
    const std::uint32_t address = pointer & PLX9080_DMADPR_NEXT;
    const auto descriptor = descriptor_at(node, pointer);
    if (!descriptor || shown == kDescriptorsShown) {
      lines.push_back(
          fmt::format("  {:#010x} {}", address, descriptor ? "and so on" : "is no memory"));
      return;
    }
    pointer = descriptor->next;
    lines.push_back(fmt::format("  {:#010x} bus {:#010x}, local {:#08x}, {} bytes, next {:#010x}{}",
                                address, descriptor->pci_address, descriptor->local_address,
                                descriptor->bytes, pointer & PLX9080_DMADPR_NEXT,
                                fields_of(layout, pointer & ~PLX9080_DMADPR_NEXT)));
  }
}

void add_mappings(std::vector<std::string>& lines, const MappingTable& mapping_table) {
  if (!mapping_table.live().empty()) lines.emplace_back("Host memory that the devices can reach");
  for (const MappingTable::Entry& entry : mapping_table.live()) {
    lines.push_back(fmt::format(
        "  {:#010x} {} bytes, {}, from {}", entry.segments.front().bus_address, entry.bytes,
        entry.is_coherent
            ? "coherent"
            : fmt::format("mapped {}, in {} segments", name_of(entry.mapping->terms().direction),
                          entry.segments.size()),
        site_of(entry.made)));
  }
}

void add_node(std::vector<std::string>& lines, rc1000_node& node) {
  for (const RegisterBlock& block : register_blocks(node.models)) {
    if (&block.function == &node.models.board.plx || block.function.decodes())
      add_registers(lines, block);
  }
  for (unsigned channel = 0; channel < board::DmaEngine::kChannels; ++channel) {
    add_descriptors(lines, node.models, channel);
  }
  add_mappings(lines, node.mapping_table);
}

void print_dump() {
  if (!current_machine()) return fmt::print(stderr, "rc1000: no machine is open\n");
  Machine& machine = *current_machine();
  std::vector<std::string> lines = {fmt::format("The machine at {}", format_instant(now()))};
  const auto running = machine.callers.find(machine.scheduler.current_thread());
  const unsigned first = running != machine.callers.end() ? running->second.node : 0;
  for (const std::string& line : state_of_parties(machine, first)) lines.push_back("  " + line);
  for (rc1000_node* node : nodes_of_interest(machine, first)) {
    if (machine.nodes.size() > 1) lines.push_back(fmt::format("Node {}", node->number));
    add_node(lines, *node);
  }
  for (const std::string& line : lines) fmt::print(stderr, "{}\n", printable(line));
}

}  // namespace

void dump_machine() {
  inspect(print_dump);
}

}  // namespace rc1000::platform
