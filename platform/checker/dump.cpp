#include "platform/checker/dump.h"

#include "base/units.h"
#include "models/pci/config_space_table.h"
#include "models/tlm/kernel_time.h"

namespace rc1000::platform {
namespace {

using Lines = std::vector<std::string>;

void add_registers(Lines& lines, Device& device, std::optional<unsigned> bar,
                   const std::string& title, std::span<const Register> registers) {
  lines.push_back(fmt::format("Registers of {} that are not 0, in {}", device.title(), title));
  for (const Register& description : registers) {
    const std::uint32_t value = device.function().peek(bar, description.offset, description.bytes);
    if (value == 0 || std::string_view(description.name).ends_with("_ALIAS")) continue;
    lines.push_back(
        fmt::format("  {:02x} {:<15}{:#010x}{}", description.offset, description.name, value,
                    description.fields.size() > 1 ? describe_fields(description, value) : ""));
  }
}

void add_mappings(Lines& lines, const MappingTable& table) {
  if (!table.live().empty()) lines.emplace_back("Host memory that the devices can reach");
  for (const MappingTable::Entry& entry : table.live()) {
    lines.push_back(fmt::format(
        "  {:#010x} {} bytes, {}, from {}, for {}", entry.segments.front().bus_address, entry.bytes,
        entry.is_coherent
            ? "coherent"
            : fmt::format("mapped {}, in {} segments", name_of(entry.mapping->params().direction),
                          entry.segments.size()),
        site_of(entry.made), entry.device->title()));
  }
}

}  // namespace

void add_dump_of(Lines& lines, Device& device) {
  add_registers(lines, device, std::nullopt, "configuration space", pci_table::kRegisters);
  for (const auto& [bar, title, registers] : device.register_blocks()) {
    add_registers(lines, device, bar,
                  title.empty() ? fmt::format("BAR{}", bar) : fmt::format("BAR{} ({})", bar, title),
                  registers);
  }
  for (std::string& line : device.dump()) lines.push_back(std::move(line));
}

Lines dump_of(const Checker& checker) {
  Lines lines = {fmt::format("The machine at {}", format_instant(now()))};
  for (const std::string& line : checker.hangs.state()) lines.push_back("  " + line);
  for (const Node* node : checker.hangs.nodes_to_show()) {
    if (checker.mappings.size() > 1) lines.push_back(fmt::format("Node {}", node->number));
    for (Device* device : devices_in_use(*node)) add_dump_of(lines, *device);
    add_mappings(lines, checker.mappings[node->number]);
  }
  return lines;
}

}  // namespace rc1000::platform
