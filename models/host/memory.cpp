// Allocation of bus addresses for host buffers, and DMA accesses to them.
#include "models/host/memory.h"

#include <algorithm>

#include "models/tlm/clock.h"
#include "models/tlm/payload.h"

namespace rc1000::host {
namespace {

// Coherent memory lies from 16 MiB to 1 GiB, and scattered pages from there to 3 GiB.
constexpr std::uint64_t kFirstCoherentFrame = 0x1000;
constexpr std::uint64_t kFirstScatteredFrame = 0x40000;
constexpr std::uint64_t kScatteredFrames = Memory::kMaxMappedBytes / Memory::kPageBytes;
// Odd, so that stepping by it visits every frame before it repeats.
constexpr std::uint64_t kScatterStride = 324'027;

std::uint64_t pages_for(std::size_t bytes) {
  return divide_up(bytes, Memory::kPageBytes);
}

}  // namespace

Memory::Memory(std::uint64_t seed)
    : next_coherent_frame_(kFirstCoherentFrame), scatter_position_(seed % kScatteredFrames) {}

void Memory::add_frame(std::uint64_t number, std::span<std::uint8_t> buffer, std::size_t offset,
                       bool writable, const pci::Function* owner, Observer* observer) {
  const std::size_t bytes = std::min<std::size_t>(buffer.size() - offset, kPageBytes);
  frames_[number] = {buffer.subspan(offset, bytes), writable, owner, observer, offset};
}

// An unmapped frame follows each allocation, so that an overrun aborts.
std::optional<std::uint64_t> Memory::room_from(std::uint64_t first, std::uint64_t pages) const {
  for (const auto& [taken, memory] : coherent_) {
    if (first + pages < taken) break;
    first = std::max(first, taken + pages_for(memory->bytes().size()) + 1);
  }
  return first + pages < kFirstScatteredFrame ? std::optional(first) : std::nullopt;
}

Memory::Coherent Memory::allocate(std::size_t bytes, const pci::Function* owner) {
  const std::uint64_t pages = pages_for(bytes);
  auto first = room_from(next_coherent_frame_, pages);
  if (!first) first = room_from(kFirstCoherentFrame, pages);
  if (!first) throw std::bad_alloc();

  const auto memory = coherent_.emplace(*first, std::make_unique<LazyMemory>(bytes)).first;
  const std::span<std::uint8_t> data = memory->second->bytes();
  for (std::uint64_t page = 0; page < pages; ++page) {
    add_frame(*first + page, data, page * kPageBytes, true, owner, nullptr);
  }
  next_coherent_frame_ = *first + pages + 1;
  return {data.data(), *first * kPageBytes};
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

std::vector<rc1000_dma_segment> Memory::map(std::span<std::uint8_t> buffer, bool device_may_write,
                                            const pci::Function* owner, Observer* observer) {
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
    add_frame(frame, buffer, offset, device_may_write, owner, observer);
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

const Memory::Frame* Memory::frame_with(std::uint64_t address) const {
  const auto found = frames_.find(address / kPageBytes);
  const bool mapped = found != frames_.end() && address % kPageBytes < found->second.bytes.size();
  return mapped ? &found->second : nullptr;
}

template <typename Visit>
std::size_t Memory::walk(const tlm::tlm_generic_payload& payload, Visit visit) const {
  std::size_t done = 0;
  while (done < payload.get_data_length()) {
    const std::uint64_t address = payload.get_address() + done;
    const Frame* frame = frame_with(address);
    if (frame == nullptr) break;
    const auto rest = frame->bytes.subspan(address % kPageBytes);
    const auto part = rest.first(std::min(rest.size(), payload.get_data_length() - done));
    if (!visit(*frame, done, part)) break;
    done += part.size();
  }
  return done;
}

tlm::tlm_response_status Memory::access(tlm::tlm_generic_payload& payload, bool writes,
                                        pci::AbortInfo& abort_info) {
  std::optional<pci::AbortInfo> access_error;
  const std::size_t admitted = walk(payload, [&](const Frame& frame, std::size_t, auto) {
    if (frame.observer != nullptr) access_error = frame.observer->access_error();
    return !access_error && (frame.writable || !writes);
  });
  if (admitted < payload.get_data_length()) {
    const std::uint64_t address = payload.get_address() + admitted;
    if (access_error || explainer_) abort_info = access_error ? *access_error : explainer_(address);
    return !access_error && frame_with(address) != nullptr ? tlm::TLM_GENERIC_ERROR_RESPONSE
                                                           : tlm::TLM_ADDRESS_ERROR_RESPONSE;
  }
  if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) return tlm::TLM_OK_RESPONSE;

  const auto* transaction = payload.get_extension<pci::Transaction>();
  const pci::Function* master = transaction != nullptr ? transaction->master : nullptr;
  walk(payload, [&](const Frame& frame, std::size_t done, std::span<std::uint8_t> part) {
    if (frame.owner != master && frame.owner != nullptr && master != nullptr && foreign_access_) {
      foreign_access_(payload, *master, payload.get_address() + done);
    }
    const std::size_t offset = frame.offset + (part.data() - frame.bytes.data());
    if (frame.observer != nullptr) frame.observer->before(payload, offset, part.size());
    exchange(payload, done, part);
    if (frame.observer != nullptr) frame.observer->after(payload, offset, part.size());
    return true;
  });
  return tlm::TLM_OK_RESPONSE;
}

unsigned Memory::debug(tlm::tlm_generic_payload& payload) {
  return walk(payload, [&](const Frame& frame, std::size_t done, std::span<std::uint8_t> part) {
    if (frame.observer != nullptr && frame.observer->access_error()) return false;
    if (payload.is_write() && !frame.writable) return false;
    exchange(payload, done, part);
    return true;
  });
}

}  // namespace rc1000::host
