// Host memory as the buses see it.
//
// DMA accesses the program's buffers directly. A mapping assigns a page frame to each page of a
// buffer, and the frame table translates bus addresses. An access to an unassigned frame aborts.
#pragma once

#include <rc1000/host.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <tlm>
#include <unordered_map>
#include <vector>

#include "models/host/dma_target.h"
#include "models/tlm/lazy_memory.h"

namespace rc1000::host {

// The share of these bytes in Memory::checksum().
std::uint64_t checksum_of(std::uint64_t address, std::span<const std::uint8_t> bytes);

class Memory : public DmaTarget {
 public:
  static constexpr std::uint64_t kPageBytes = RC1000_PAGE_BYTES;
  static constexpr std::uint64_t kMaxMappedBytes = std::uint64_t{2} << 30;

  struct Coherent {
    std::uint8_t* data;
    std::uint64_t bus_address;
  };

  // Observes what devices do with one mapped or allocated buffer. Offsets are into the buffer.
  class Observer {
   public:
    virtual ~Observer() = default;
    // Returns the reason if the buffer cannot be accessed at all.
    virtual std::optional<pci::AbortInfo> access_error() = 0;
    // Called before and after each part of a DMA that lies in one page.
    virtual void before(const tlm::tlm_generic_payload& dma, std::size_t offset,
                        std::size_t bytes) = 0;
    virtual void after(const tlm::tlm_generic_payload& dma, std::size_t offset,
                       std::size_t bytes) = 0;
  };
  // Called when a DMA reaches `address`, which belongs to a PCI function other than the DMA's
  // master. There is no IOMMU, so the DMA goes ahead.
  using ForeignAccess = std::function<void(const tlm::tlm_generic_payload& dma,
                                           const pci::Function& master, std::uint64_t address)>;
  // Explains why a DMA was rejected, given the address of its first inaccessible byte.
  using Explainer = std::function<pci::AbortInfo(std::uint64_t address)>;

  // Called after a DMA has accessed `memory`. `read` is the device's copy, or null for a write.
  using AccessHook = std::function<void(std::span<const std::uint8_t> memory, std::uint8_t* read)>;

  // The seed chooses how pages are scattered.
  explicit Memory(std::uint64_t seed);

  void set_abort_explainer(Explainer explainer) { explainer_ = std::move(explainer); }
  void on_foreign_access(ForeignAccess handler) { foreign_access_ = std::move(handler); }
  void on_access(AccessHook hook) { access_hook_ = std::move(hook); }

  std::uint64_t accesses() const { return accesses_; }
  // A sum over all data that DMA has moved since enable_checksum(), with its addresses. It does not
  // depend on how the data was divided into bursts.
  void enable_checksum() { has_checksum_ = true; }
  std::uint64_t checksum() const { return checksum_; }

  // Allocates zeroed memory that is contiguous on the bus. Addresses are reused only after all have
  // been used, so that an access to a stale address aborts. Throws std::bad_alloc when there is no
  // room.
  Coherent allocate(std::size_t bytes, const pci::Function* owner = nullptr);
  // Returns false if the pointer did not come from allocate().
  bool free(const void* data);

  // Assigns a frame to each page of the buffer. Consecutive pages never get adjacent frames. Throws
  // std::bad_alloc when the frames run out. With `layout_seed`, the buffer starts inside a page and
  // its segments are uneven, so there may be one more segment than it has pages.
  std::vector<rc1000_dma_segment> map(std::span<std::uint8_t> buffer, bool device_may_write,
                                      const pci::Function* owner = nullptr,
                                      Observer* observer = nullptr,
                                      std::optional<std::uint64_t> layout_seed = {});
  void unmap(std::span<const rc1000_dma_segment> segments);

  tlm::tlm_response_status access(tlm::tlm_generic_payload& payload, bool writes,
                                  pci::AbortInfo& abort_info) override;
  unsigned debug(tlm::tlm_generic_payload& payload) override;

 private:
  struct Frame {
    std::span<std::uint8_t> bytes;  // at most a page
    bool writable;
    const pci::Function* owner;  // null if any master may use it
    Observer* observer;
    std::size_t offset;     // in its buffer
    std::size_t start = 0;  // in its page
  };

  // Returns the first frame, at or after `first`, of a free range of `pages` coherent frames.
  std::optional<std::uint64_t> room_from(std::uint64_t first, std::uint64_t pages) const;
  // Returns the frame that contains this bus address, or null.
  const Frame* frame_with(std::uint64_t address) const;
  // Calls `visit` for each frame that the payload covers, with the offset into the payload and the
  // covered bytes. Stops at an unmapped byte or when `visit` returns false, and returns the offset
  // reached.
  template <typename Visit>
  std::size_t walk(const tlm::tlm_generic_payload& payload, Visit visit) const;

  std::unordered_map<std::uint64_t, Frame> frames_;
  std::map<std::uint64_t, std::unique_ptr<LazyMemory>> coherent_;  // by first frame
  Explainer explainer_;
  ForeignAccess foreign_access_;
  AccessHook access_hook_;
  std::uint64_t accesses_ = 0;
  bool has_checksum_ = false;
  std::uint64_t checksum_ = 0;
  std::uint64_t next_coherent_frame_;
  std::uint64_t scatter_position_;
  std::uint64_t scattered_frames_ = 0;
};

}  // namespace rc1000::host
