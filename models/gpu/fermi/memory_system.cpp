#include "models/gpu/fermi/memory_system.h"

#include <bit>
#include <utility>

namespace rc1000::fermi {
namespace {

constexpr unsigned kWholeLine = (1U << kLineBytes / kSectorBytes) - 1;
constexpr unsigned kLinesInAnInterleave = kChannelInterleave / kLineBytes;

// Selects one of `count` sets, channels or banks. The hardware hashes addresses too, so that
// strides of a power of two are spread out. Consecutive numbers still select different ones.
std::uint64_t spread(std::uint64_t number, std::uint64_t count) {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  return (number + (number / count * kGoldenRatio >> 40)) % count;
}

}  // namespace

Cache::Cache(std::uint64_t bytes, unsigned ways)
    : ways_(ways), entries_(std::max<std::uint64_t>(bytes / kLineBytes / ways, 1) * ways) {}

Cache::Entry* Cache::set_of(std::uint64_t line) {
  return &entries_[spread(line, entries_.size() / ways_) * ways_];
}

Cache::Entry* Cache::find(std::uint64_t line) {
  Entry* set = set_of(line);
  Entry* found = std::ranges::find(set, set + ways_, line, &Entry::line);
  return found != set + ways_ ? found : nullptr;
}

Cache::Entry& Cache::allocate(std::uint64_t line) {
  Entry* set = set_of(line);
  Entry* entry = std::ranges::find(set, set + ways_, line, &Entry::line);
  if (entry == set + ways_) {
    entry = std::ranges::min_element(set, set + ways_, {}, &Entry::last_use);
    *entry = {.line = line};
  }
  entry->last_use = ++uses_;
  return *entry;
}

MemorySystem::MemorySystem(const Card& card)
    : sector_cycles_(static_cast<double>(kSectorBytes * card.clock * card.memory_channels) /
                     static_cast<double>(card.memory_bandwidth) / kDramEfficiency),
      ports_(card.multiprocessors),
      l2_(card.l2_bytes, kL2Ways),
      channels_(card.memory_channels) {}

MemorySystem::Channel& MemorySystem::channel_of(std::uint64_t line) {
  return channels_[spread(line / kLinesInAnInterleave, channels_.size())];
}

Cycles MemorySystem::use(Queue& queue, Resource resource, Cycles service, const Request& request) {
  request.counters.busy[resource] += service;
  const Cycles start = queue.reserve(request.now, service);
  drained_ = std::max(drained_, queue.free());
  return std::max(request.start, start);
}

Cycles MemorySystem::read_dram(const Request& request, unsigned sectors) {
  Channel& channel = channel_of(request.line);
  const std::uint64_t row = request.line * kLineBytes / channels_.size() / kDramRowBytes;
  const bool is_open = std::exchange(channel.open_rows.allocate(row).valid, 1) != 0;
  request.counters.events[kDramBytes] += std::popcount(sectors) * kSectorBytes;
  const double transfers = std::popcount(sectors) + (is_open ? 0 : kRowMissSectors);
  return use(channel.dram, kDram, transfers * sector_cycles_, request) + kDramLatency;
}

// The cache can write dirty lines back a row at a time, so a write opens no row of its own.
Cycles MemorySystem::write_dram(const Request& request, unsigned sectors) {
  request.counters.events[kDramBytes] += std::popcount(sectors) * kSectorBytes;
  return use(channel_of(request.line).dram, kDram,
             std::popcount(sectors) * kWriteCost * sector_cycles_, request);
}

Cycles MemorySystem::read_l2(const Request& request, unsigned sectors) {
  const Cycles transfer = std::popcount(sectors) * kSectorTransfer;
  Queue& slice = channel_of(request.line).slices[request.line % kSlicesInAChannel];
  const Cycles served =
      std::max(use(slice, kL2Slices, transfer, request),
               use(ports_[request.multiprocessor].reads, kReadPort, transfer, request));
  Cache::Entry& entry = l2_.allocate(request.line);
  if (const unsigned missing = sectors & ~entry.valid) {
    entry.ready = read_dram(request, missing);
    entry.valid |= missing;
  }
  return std::max(served + kL2Latency, entry.ready);
}

// The cache writes back, but a sector's write to DRAM is charged when the sector becomes dirty. So
// a short launch, or a sample of a long one, pays for the data that it leaves in the cache.
Cycles MemorySystem::write_l2(const Request& request) {
  const Cycles transfer = std::popcount(request.sectors) * kSectorTransfer;
  Queue& slice = channel_of(request.line).slices[request.line % kSlicesInAChannel];
  Cycles served = std::max(
      use(slice, kL2Slices, transfer, request),
      use(ports_[request.multiprocessor].writes, kWritePort, kStoreHeader + transfer, request));
  Cache::Entry& entry = l2_.allocate(request.line);
  if (const unsigned clean = request.sectors & ~entry.dirty)
    served = std::max(served, write_dram(request, clean));
  entry.valid |= request.sectors;
  entry.dirty |= request.sectors;
  return served;
}

MemorySystem::Reply MemorySystem::load(const Request& request) {
  Port& port = ports_[request.multiprocessor];
  Cache::Entry& entry = port.l1.allocate(request.line);
  Request miss = request;
  if (entry.valid == 0) {
    Cycles& slot = port.misses[port.oldest_miss++ % kL1Misses];
    miss.start = std::max(request.start, slot);
    entry.valid = kWholeLine;
    entry.ready = slot = read_l2(miss, kWholeLine);
  }
  return {miss.start, std::max(request.start + kL1Latency, entry.ready)};
}

MemorySystem::Reply MemorySystem::store(const Request& request) {
  if (Cache::Entry* entry = ports_[request.multiprocessor].l1.find(request.line)) *entry = {};
  const Cycles served = write_l2(request);
  return {served - kStoreBacklog, served + kStoreAcknowledge};
}

// Private memory stays in the L1 cache. A line that is not there will displace one that is dirty.
MemorySystem::Reply MemorySystem::store_private(const Request& request) {
  Cache::Entry& entry = ports_[request.multiprocessor].l1.allocate(request.line);
  if (std::exchange(entry.valid, kWholeLine) != 0) return {request.start, request.start};
  return {write_l2(request) - kStoreBacklog, request.start};
}

MemorySystem::Reply MemorySystem::update_atomically(const Request& request, unsigned collisions) {
  Queue& unit = channel_of(request.line).atomic_units[request.line % kSlicesInAChannel];
  const Cycles service = collisions * kGlobalAtomicInterval;
  const Cycles updated = use(unit, kAtomicUnit, service, request) + service;
  const Cycles read = read_l2(request, request.sectors);
  const Reply written = store(request);
  return {std::max(written.accepted, updated - kStoreBacklog),
          std::max(read, updated + kL2Latency)};
}

Cycles MemorySystem::drained() const {
  return drained_;
}

}  // namespace rc1000::fermi
