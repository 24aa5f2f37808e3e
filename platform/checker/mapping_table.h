// One node's DMA mappings and coherent allocations, current and recent. It explains a DMA that host
// memory rejects, and reports one that uses another device's memory.
#pragma once

#include <rc1000/host.h>

#include <cstdint>
#include <deque>
#include <list>
#include <memory>
#include <vector>

#include "platform/checker/dma_mapping.h"
#include "platform/machine/node.h"

namespace rc1000::platform {

class MappingTable {
 public:
  struct Entry {
    Device* device;
    bool is_coherent;
    const void* memory;  // the program's pointer
    std::size_t bytes;
    std::vector<rc1000_dma_segment> segments;
    Cause made;
    std::unique_ptr<DmaMapping> mapping;  // of a live mapping
    Cause ended;
  };
  using Position = std::list<Entry>::iterator;

  // From now on the node's memory consults this table.
  explicit MappingTable(Node& node);
  MappingTable(const MappingTable&) = delete;
  MappingTable& operator=(const MappingTable&) = delete;

  Position add(Entry entry) { return live_.insert(live_.begin(), std::move(entry)); }
  void end(Position position, const Cause& cause);
  void end_coherent(const void* memory, Device& device, const Cause& cause);
  // The newest first.
  const std::list<Entry>& live() const { return live_; }

  // Returns a live mapping that overlaps `buffer`, unless both are only read by devices. Or null.
  const DmaMapping* conflicting_mapping(std::span<const std::uint8_t> buffer,
                                        rc1000_dma_direction direction) const;
  // A call is about to start a DMA.
  void expect_dma();

 private:
  pci::AbortInfo explain(std::uint64_t address) const;
  void flag_wrong_device(const tlm::tlm_generic_payload& dma, const pci::Function& master,
                         std::uint64_t address);

  const DeviceList& devices_;
  std::uint64_t last_wrong_device_call_ = 0;
  std::list<Entry> live_;
  std::deque<Entry> ended_;  // the latest few, the newest first
};

}  // namespace rc1000::platform
