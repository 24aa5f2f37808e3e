#include "models/host/memory.h"

#include <algorithm>

#include "models/base/clock.h"
#include "models/base/payload.h"

namespace rc1000::host {
namespace {

// Coherent memory lies from 16 MiB to 1 GiB, and scattered pages from there to 3 GiB.
constexpr std::uint64_t kFirstCoherentFrame = 0x1000;
constexpr std::uint64_t kFirstScatteredFrame = 0x40000;
constexpr std::uint64_t kScatteredFrames = 0x80000;
// Odd, so that stepping by it visits every frame before it repeats.
constexpr std::uint64_t kScatterStride = 324'027;

std::uint64_t pages_for(std::size_t bytes) {
  return scale_up(bytes, 1, Memory::kPageBytes);
}

}  // namespace

Memory::Memory(std::uint64_t seed) : scatter_position_(seed % kScatteredFrames) {}

void Memory::add_frame(std::uint64_t number, std::span<std::uint8_t> rest, bool writable) {
  frames_[number] = {rest.first(std::min<std::size_t>(rest.size(), kPageBytes)), writable};
}

Memory::Coherent Memory::allocate(std::size_t bytes) {
  const std::uint64_t pages = pages_for(bytes);
  // First fit, with an unmapped frame after each allocation so that an overrun aborts.
  std::uint64_t first = kFirstCoherentFrame;
  for (const auto& [taken, memory] : coherent_) {
    if (first + pages < taken) break;
    first = taken + pages_for(memory->bytes().size()) + 1;
  }
  if (first + pages >= kFirstScatteredFrame) throw std::bad_alloc();

  const auto memory = coherent_.emplace(first, std::make_unique<LazyMemory>(bytes)).first;
  const std::span<std::uint8_t> data = memory->second->bytes();
  for (std::uint64_t page = 0; page < pages; ++page) {
    add_frame(first + page, data.subspan(page * kPageBytes), true);
  }
  return {data.data(), first * kPageBytes};
}

bool Memory::free(const void* data) {
  const auto found = std::ranges::find_if(
      coherent_, [data](const auto& entry) { return entry.second->bytes().data() == data; });
  if (found == coherent_.end()) return false;
  const std::uint64_t pages = pages_for(found->second->bytes().size());
  for (std::uint64_t page = 0; page < pages; ++page) frames_.erase(found->first + page);
  coherent_.erase(found);
  return true;
}

std::vector<rc1000_dma_segment> Memory::map(std::span<std::uint8_t> buffer, bool device_may_write) {
  const std::uint64_t pages = pages_for(buffer.size());
  if (pages > kScatteredFrames - scattered_frames_) throw std::bad_alloc();
  std::vector<rc1000_dma_segment> segments;
  segments.reserve(pages);
  for (std::size_t offset = 0; offset < buffer.size(); offset += kPageBytes) {
    std::uint64_t frame = 0;
    do {
      scatter_position_ = (scatter_position_ + kScatterStride) % kScatteredFrames;
      frame = kFirstScatteredFrame + scatter_position_;
    } while (frames_.contains(frame));
    add_frame(frame, buffer.subspan(offset), device_may_write);
    segments.push_back({frame * kPageBytes, std::min(buffer.size() - offset, kPageBytes)});
  }
  scattered_frames_ += pages;
  return segments;
}

void Memory::unmap(std::span<const rc1000_dma_segment> segments) {
  for (const rc1000_dma_segment& segment : segments) {
    scattered_frames_ -= frames_.erase(segment.bus_address / kPageBytes);
  }
}

tlm::tlm_response_status Memory::access(tlm::tlm_generic_payload& payload, bool writes) {
  const std::size_t length = payload.get_data_length();
  for (const bool checking : {true, false}) {
    std::size_t count = 0;
    for (std::size_t done = 0; done < length; done += count) {
      const std::uint64_t address = payload.get_address() + done;
      const std::size_t offset = address % kPageBytes;
      count = std::min(length - done, kPageBytes - offset);
      const auto frame = frames_.find(address / kPageBytes);
      if (frame == frames_.end() || offset + count > frame->second.bytes.size()) {
        return tlm::TLM_ADDRESS_ERROR_RESPONSE;
      }
      if (writes && !frame->second.writable) return tlm::TLM_GENERIC_ERROR_RESPONSE;
      if (!checking) exchange(payload, done, frame->second.bytes.subspan(offset, count));
    }
  }
  return tlm::TLM_OK_RESPONSE;
}

}  // namespace rc1000::host
