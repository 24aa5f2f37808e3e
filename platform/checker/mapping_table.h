// What the program has lent to the devices, now and lately. It explains a DMA that host memory
// refuses.
#pragma once

#include <rc1000/host.h>

#include <cstdint>
#include <deque>
#include <list>
#include <memory>
#include <vector>

#include "platform/checker/dma_mapping.h"

namespace rc1000::platform {

class MappingTable {
 public:
  struct Entry {
    bool is_coherent;
    const void* memory;  // as the program knows it
    std::size_t bytes;
    std::vector<rc1000_dma_segment> segments;
    Cause made;
    std::unique_ptr<DmaMapping> mapping;  // of a live mapping
    Cause ended;
  };
  using Position = std::list<Entry>::iterator;

  Position add(Entry entry) { return live_.insert(live_.begin(), std::move(entry)); }
  void end(Position position, const Cause& cause);
  void end_coherent(const void* memory, const Cause& cause);
  // The newest first.
  const std::list<Entry>& live() const { return live_; }

  // A live mapping that shares bytes with `buffer`, unless devices only read them.
  const DmaMapping* rival_for(std::span<const std::uint8_t> buffer,
                              rc1000_dma_direction direction) const;
  // A call is about to start a DMA.
  void expect_dma();
  pci::Refusal explain(std::uint64_t address) const;

 private:
  std::list<Entry> live_;
  std::deque<Entry> ended_;  // the latest few, the newest first
};

}  // namespace rc1000::platform
