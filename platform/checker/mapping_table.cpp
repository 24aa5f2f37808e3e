#include "platform/checker/mapping_table.h"

#include <fmt/core.h>

#include <algorithm>

namespace rc1000::platform {
namespace {

constexpr std::size_t kEndingsRemembered = 64;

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

void MappingTable::end(Position position, const Cause& cause) {
  if (ended_.size() == kEndingsRemembered) ended_.pop_back();
  Entry& entry = ended_.emplace_front(std::move(*position));
  entry.ended = cause;
  entry.mapping.reset();
  live_.erase(position);
}

void MappingTable::end_coherent(const void* memory, const Cause& cause) {
  end(std::ranges::find_if(
          live_,
          [memory](const Entry& entry) { return entry.is_coherent && entry.memory == memory; }),
      cause);
}

const DmaMapping* MappingTable::rival_for(std::span<const std::uint8_t> buffer,
                                          rc1000_dma_direction direction) const {
  const auto start = reinterpret_cast<std::uintptr_t>(buffer.data());
  for (const Entry& entry : live_) {
    const auto other = reinterpret_cast<std::uintptr_t>(entry.memory);
    if (!entry.mapping || start >= other + entry.bytes || other >= start + buffer.size()) continue;
    if (direction != RC1000_DMA_TO_DEVICE || entry.mapping->terms().direction != direction) {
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

pci::Refusal MappingTable::explain(std::uint64_t address) const {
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
          fmt::format("uses the CPU's pointer to {}, which is no bus address", title_of(entry))};
    }
  }
  return {false, Rule::kDmaUnmapped, "reaches nothing that is mapped"};
}

}  // namespace rc1000::platform
