// One node's DMA mappings and coherent allocations, current and recently released. The table
// explains why host memory rejected a DMA, and reports a DMA that uses another device's memory.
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
    // The call that mapped or allocated the memory.
    Cause made;
    std::unique_ptr<DmaMapping> mapping;  // null for coherent memory, and after unmapping
    // The call that unmapped or freed the memory.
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
  // Returns the entries that are still mapped or allocated, the newest first.
  const std::list<Entry>& live() const { return live_; }

  // Returns a live mapping that overlaps `buffer`, or null. An overlap is allowed if devices only
  // read both buffers.
  const DmaMapping* conflicting_mapping(std::span<const std::uint8_t> buffer,
                                        rc1000_dma_direction direction) const;
  // Called just before a host API call starts a DMA.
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
