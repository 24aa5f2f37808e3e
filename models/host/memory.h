// Host memory as the buses see it.
//
// The program's own buffers are the memory: a mapping gives each of their pages a frame, and DMA
// reaches them through that table. A frame that nobody has been given does not answer.
#pragma once

#include <rc1000/host.h>

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <tlm>
#include <unordered_map>
#include <vector>

#include "models/base/lazy_memory.h"

namespace rc1000::host {

class Memory {
 public:
  static constexpr std::uint64_t kPageBytes = RC1000_PAGE_BYTES;

  struct Coherent {
    std::uint8_t* data;
    std::uint64_t bus_address;
  };

  // The seed chooses how pages are scattered.
  explicit Memory(std::uint64_t seed);

  // Zeroed and contiguous on the bus. Throws std::bad_alloc when there is no room.
  Coherent allocate(std::size_t bytes);
  // False if allocate() did not give this pointer.
  bool free(const void* data);

  // Gives each page of the buffer a frame, never next to the last. Throws std::bad_alloc when the
  // frames run out.
  std::vector<rc1000_dma_segment> map(std::span<std::uint8_t> buffer, bool device_may_write);
  void unmap(std::span<const rc1000_dma_segment> segments);

  // Serves a DMA, all or nothing. An address error means that some byte is not mapped; a generic
  // error, that `writes` is set and some byte is mapped only for the device to read.
  tlm::tlm_response_status access(tlm::tlm_generic_payload& payload, bool writes);

 private:
  struct Frame {
    std::span<std::uint8_t> bytes;  // a page, or less at the end of a buffer
    bool writable;
  };

  void add_frame(std::uint64_t number, std::span<std::uint8_t> rest, bool writable);

  std::unordered_map<std::uint64_t, Frame> frames_;
  std::map<std::uint64_t, std::unique_ptr<LazyMemory>> coherent_;  // by first frame
  std::uint64_t scatter_position_;
  std::uint64_t scattered_frames_ = 0;
};

}  // namespace rc1000::host
