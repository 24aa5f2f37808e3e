// Allocation of bus addresses for host buffers, and DMA accesses to them.
#include "models/host/memory.h"

#include <algorithm>
#include <cstring>

#include "base/bits.h"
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

// The room for the next segment of an uneven mapping, which has `left` bytes to place in at most
// `segments` segments. Every boundary keeps malloc()'s alignment.
std::size_t uneven_room(std::uint64_t random, bool is_first, std::size_t left,
                        std::size_t segments) {
  constexpr std::size_t kAlignment = 16;
  constexpr std::size_t kPage = Memory::kPageBytes;
  const std::size_t least = std::max<std::size_t>(
      divide_up(left - std::min(left, (segments - 1) * kPage), kAlignment), 1);
  const std::size_t most = (std::min(left, kPage) - 1) / kAlignment;
  if (least > most) return is_first ? kAlignment : kPage;
  if (!is_first && random % 4 != 0) return kPage;
  return kAlignment * (least + random / 4 % (most - least + 1));
}

}  // namespace

// The sum is linear in each 32-bit word, so a word may be added in several parts.
std::uint64_t checksum_of(std::uint64_t address, std::span<const std::uint8_t> bytes) {
  constexpr std::uint64_t kStep = 0x9E3779B97F4A7C15;
  const auto weight = [](std::uint64_t at) { return (at & ~3ULL) * kStep + 1; };
  std::uint64_t sum = 0;
  for (std::size_t done = 0; done < bytes.size();) {
    const std::uint64_t at = address + done;
    if (at % 4 != 0 || bytes.size() - done < 4) {
      sum += (std::uint64_t{bytes[done++]} << 8 * (at % 4)) * weight(at);
      continue;
    }
    for (std::uint64_t next = weight(at); bytes.size() - done >= 4; done += 4, next += 4 * kStep) {
      std::uint32_t word = 0;
      std::memcpy(&word, &bytes[done], sizeof word);
      sum += word * next;
    }
  }
  return sum;
}

Memory::Memory(std::uint64_t seed)
    : next_coherent_frame_(kFirstCoherentFrame), scatter_position_(seed % kScatteredFrames) {}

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
    const std::size_t offset = page * kPageBytes;
    frames_[*first + page] = {data.subspan(offset, std::min(bytes - offset, kPageBytes)), true,
                              owner, nullptr, offset};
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
                                            const pci::Function* owner, Observer* observer,
                                            std::optional<std::uint64_t> layout_seed) {
  const std::uint64_t most = pages_for(buffer.size()) + (layout_seed ? 1 : 0);
  if (most > kScatteredFrames - scattered_frames_) throw std::bad_alloc();
  std::vector<rc1000_dma_segment> segments;
  segments.reserve(most);
  for (std::size_t offset = 0; offset < buffer.size(); offset += segments.back().bytes) {
    std::uint64_t frame = 0;
    do {
      scatter_position_ = (scatter_position_ + kScatterStride) % kScatteredFrames;
      frame = kFirstScatteredFrame + scatter_position_;
    } while (frames_.contains(frame));
    const std::size_t left = buffer.size() - offset;
    const std::size_t room = layout_seed ? uneven_room(scramble(*layout_seed + offset), offset == 0,
                                                       left, most - segments.size())
                                         : kPageBytes;
    const std::size_t start = offset == 0 ? kPageBytes - room : 0;
    const auto bytes = buffer.subspan(offset, std::min(left, room));
    frames_[frame] = {bytes, device_may_write, owner, observer, offset, start};
    segments.push_back({frame * kPageBytes + start, bytes.size()});
  }
  scattered_frames_ += segments.size();
  return segments;
}

void Memory::unmap(std::span<const rc1000_dma_segment> segments) {
  for (const rc1000_dma_segment& segment : segments) {
    scattered_frames_ -= frames_.erase(segment.bus_address / kPageBytes);
  }
}

const Memory::Frame* Memory::frame_with(std::uint64_t address) const {
  const auto found = frames_.find(address / kPageBytes);
  const bool mapped = found != frames_.end() &&
                      address % kPageBytes - found->second.start < found->second.bytes.size();
  return mapped ? &found->second : nullptr;
}

template <typename Visit>
std::size_t Memory::walk(const tlm::tlm_generic_payload& payload, Visit visit) const {
  std::size_t done = 0;
  while (done < payload.get_data_length()) {
    const std::uint64_t address = payload.get_address() + done;
    const Frame* frame = frame_with(address);
    if (frame == nullptr) break;
    const auto rest = frame->bytes.subspan(address % kPageBytes - frame->start);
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

  ++accesses_;
  const auto* transaction = payload.get_extension<pci::Transaction>();
  const pci::Function* master = transaction != nullptr ? transaction->master : nullptr;
  walk(payload, [&](const Frame& frame, std::size_t done, std::span<std::uint8_t> part) {
    if (frame.owner != master && frame.owner != nullptr && master != nullptr && foreign_access_) {
      foreign_access_(payload, *master, payload.get_address() + done);
    }
    const std::size_t offset = frame.offset + (part.data() - frame.bytes.data());
    if (frame.observer != nullptr) frame.observer->before(payload, offset, part.size());
    exchange(payload, done, part);
    if (access_hook_)
      access_hook_(part, payload.is_read() ? payload.get_data_ptr() + done : nullptr);
    if (has_checksum_) checksum_ += checksum_of(payload.get_address() + done, part);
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
