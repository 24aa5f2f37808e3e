#include "platform/checker/mapping_table.h"

#include <fmt/core.h>
#include <rc1000/regs/pci.h>

#include <algorithm>
#include <functional>

#include "models/tlm/reporting.h"

namespace rc1000::platform {
namespace {

constexpr std::size_t kMaxEndedEntries = 64;

bool has_address(const MappingTable::Entry& entry, std::uint64_t address) {
  return std::ranges::any_of(entry.segments, [address](const rc1000_dma_segment& segment) {
    return address - segment.bus_address < segment.bytes;
  });
}

std::string title_of(const MappingTable::Entry& entry) {
  return fmt::format("the {} at {}",
                     entry.is_coherent ? "memory that was allocated" : "buffer that was mapped",
                     site_of(entry.made));
}

}  // namespace

MappingTable::MappingTable(Node& node) : devices_(node.devices) {
  node.host.memory.set_abort_explainer([this](std::uint64_t address) { return explain(address); });
  node.host.memory.on_foreign_access(std::bind_front(&MappingTable::flag_wrong_device, this));
}

void MappingTable::end(Position position, const Cause& cause) {
  if (ended_.size() == kMaxEndedEntries) ended_.pop_back();
  Entry& entry = ended_.emplace_front(std::move(*position));
  entry.ended = cause;
  entry.mapping.reset();
  live_.erase(position);
}

void MappingTable::end_coherent(const void* memory, Device& device, const Cause& cause) {
  const auto position = std::ranges::find_if(
      live_, [memory](const Entry& entry) { return entry.is_coherent && entry.memory == memory; });
  if (position->device != &device) {
    flag(device.recorder(),
         {Rule::kDmaWrongDevice,
          fmt::format("{} belongs to {}, and is freed with the handle of {}", title_of(*position),
                      position->device->title(), device.title()),
          {},
          cause,
          "free the memory with the handle of the device that it was allocated for"});
  }
  end(position, cause);
}

const DmaMapping* MappingTable::conflicting_mapping(std::span<const std::uint8_t> buffer,
                                                    rc1000_dma_direction direction) const {
  const auto start = reinterpret_cast<std::uintptr_t>(buffer.data());
  for (const Entry& entry : live_) {
    const auto other = reinterpret_cast<std::uintptr_t>(entry.memory);
    if (!entry.mapping || start >= other + entry.bytes || other >= start + buffer.size()) continue;
    if (direction != RC1000_DMA_TO_DEVICE || entry.mapping->params().direction != direction) {
      return entry.mapping.get();
    }
  }
  return nullptr;
}

void MappingTable::expect_dma() {
  std::size_t budget = 4 * DmaMapping::kSmallBytes;
  for (const Entry& entry : live_) {
    if (entry.mapping) entry.mapping->expect_dma(budget);
  }
}

pci::AbortInfo MappingTable::explain(std::uint64_t address) const {
  for (const Entry& entry : live_) {
    if (!has_address(entry, address)) continue;
    return {false, Rule::kDmaDirection,
            fmt::format("lies in {} as RC1000_DMA_TO_DEVICE", title_of(entry))};
  }
  for (const Entry& entry : ended_) {
    if (!has_address(entry, address)) continue;
    return {false, Rule::kDmaAfterFree,
            fmt::format("lies in {}, and {} at {}", title_of(entry),
                        entry.is_coherent ? "freed" : "unmapped", site_of(entry.ended))};
  }
  for (const Entry& entry : live_) {
    if (has_address(entry, address - 1)) {
      return {false, Rule::kDmaUnmapped,
              fmt::format("runs past the end of {}{}", entry.is_coherent ? "" : "a segment of ",
                          title_of(entry))};
    }
    const auto pointer = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(entry.memory));
    if (address - pointer < entry.bytes) {
      return {
          false, Rule::kDmaUnmapped,
          fmt::format("uses the CPU's pointer to {}, which is not a bus address", title_of(entry))};
    }
  }
  for (const auto& device : devices_) {
    pci::Function& function = device->function();
    for (unsigned bar = 0; bar < pci::kBars; ++bar) {
      const std::uint32_t base = function.peek({}, RC1000_PCI_BAR0 + 4 * bar, 4);
      if (address - base >= function.header().bars[bar].bytes || base == 0) continue;
      return {false, Rule::kDmaUnmapped,
              fmt::format("lies in BAR{} of {}, {}", bar, device->title(),
                          function.decodes() ? "which only other devices on the same bus can reach"
                                             : "whose memory decoding is off")};
    }
  }
  return {false, Rule::kDmaUnmapped, "reaches nothing that is mapped"};
}

void MappingTable::flag_wrong_device(const tlm::tlm_generic_payload& dma,
                                     const pci::Function& master, std::uint64_t address) {
  // Each burst of the DMA comes here, and the search below is slow.
  const Cause cause = cause_of(dma);
  if (std::exchange(last_wrong_device_call_, cause.call) == cause.call && cause.call != 0) return;
  const Entry& entry = *std::ranges::find_if(
      live_, [address](const Entry& candidate) { return has_address(candidate, address); });
  Device& user = **std::ranges::find_if(
      devices_, [&master](const auto& device) { return &device->function() == &master; });
  flag(user.recorder(), {Rule::kDmaWrongDevice,
                         fmt::format("a DMA of {} {} bus address {:#010x}, in {} for {}",
                                     user.subject(), dma.is_write() ? "writes" : "reads", address,
                                     title_of(entry), entry.device->title()),
                         via_of(dma), cause});
}

}  // namespace rc1000::platform
