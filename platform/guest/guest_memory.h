// A guest's RAM as the PCI bus sees it, with the DMA mappings that checked modules have announced.
//
// There is no IOMMU, so a bus address is a physical one. The DMA of a device with a checked driver
// must lie within that device's mappings. Any other DMA may reach all of the RAM.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "models/host/dma_target.h"
#include "platform/checker/dma_mapping.h"
#include "platform/guest/transport.h"
#include "platform/machine/device.h"

namespace rc1000::platform {

class GuestMemory : public host::DmaTarget {
 public:
  // A mapping or an allocation, as a call of the DMA API describes it.
  struct Range {
    Device* device;
    std::uint64_t address;
    std::uint64_t bytes;
    rc1000_dma_direction direction;
    bool is_coherent;
    std::uint64_t pool;         // 0 unless it is a block of a pool
    std::uint64_t scatterlist;  // 0 unless it is an entry of one
    Cause call;
    std::string module;
  };
  // How a streaming mapping's data reaches the device.
  enum class Path { kDirect, kSimulatedCopy, kGuestBounceBuffer };

  GuestMemory(Transport& transport, Recorder& recorder, Track records)
      : transport_(transport), recorder_(recorder), records_(records) {}

  void check_dma_of(Device& device) { checked_.try_emplace(&device.function(), &device); }
  void add(Range range, Path path);
  void remove(const Range& range, bool syncs);
  void sync(const Range& range, bool is_for_cpu);
  // Called just before an access starts a DMA.
  void expect_dma();

  // Each reports as leaks the memory that is left, and forgets it.
  void driver_unbound(Device& device);
  void pool_destroyed(std::uint64_t pool);
  void module_unloaded(const std::string& module);

  // Lines for a debugger.
  std::vector<std::string> dump() const;
  // Covers all data that DMA has moved, if there is a trace.
  std::uint64_t checksum() const { return checksum_; }

  tlm::tlm_response_status access(tlm::tlm_generic_payload& payload, bool writes,
                                  pci::AbortInfo& abort_info) override;
  unsigned debug(tlm::tlm_generic_payload& payload) override;

 private:
  struct Entry : Range {
    std::unique_ptr<DmaMapping> mapping;  // null if the sync rules do not apply
    Cause record;
    Cause ended;

    bool contains(std::uint64_t at) const { return at - address < bytes; }
    std::string title() const;
  };
  struct Burst {
    std::string_view via;
    std::uint64_t call = 0;
    std::uint64_t end = 0;
    bool operator==(const Burst&) const = default;
  };
  using Entries = std::multimap<std::uint64_t, Entry>;

  std::vector<Entry*> entries_over(std::uint64_t address, std::uint64_t bytes);
  // The entry that suits this access best, or null.
  Entry* entry_for(const Device& device, std::uint64_t address, bool writes);
  std::optional<pci::AbortInfo> access_error(const tlm::tlm_generic_payload& dma, Device& device,
                                             bool writes);
  pci::AbortInfo explain_unmapped(const Device& device, std::uint64_t address);
  void move_checked(tlm::tlm_generic_payload& dma, Device& device);
  // Returns the number of bytes from `offset` on that lie in the RAM, up to `most`.
  std::size_t walk(tlm::tlm_generic_payload& payload, std::size_t offset, std::size_t most,
                   bool moves_data);
  void flag_unknown(const Range& range, const char* verb);
  Entries::iterator end(Entries::iterator position, const Cause& call);
  void end_as_leaks(const std::function<bool(const Entry&)>& is_left, const char* when);

  Transport& transport_;
  Recorder& recorder_;
  Track records_;
  std::map<const pci::Function*, Device*> checked_;
  Entries live_;             // by address
  std::deque<Entry> ended_;  // the latest, the newest first
  Burst last_burst_;
  std::uint64_t longest_ = 0;
  std::uint64_t checksum_ = 0;
  const std::uint64_t no_calls_ = 0;  // the guest's RAM is never freed, so it need not be verified
};

}  // namespace rc1000::platform
