#include "platform/guest/guest_memory.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/host/memory.h"
#include "models/tlm/kernel_time.h"
#include "models/tlm/payload.h"
#include "models/tlm/reporting.h"

namespace rc1000::platform {
namespace {

// A scatterlist has one entry for each page.
constexpr std::size_t kMaxEndedRanges = 4096;

const char* linux_name_of(rc1000_dma_direction direction) {
  constexpr const char* kNames[] = {nullptr, "DMA_TO_DEVICE", "DMA_FROM_DEVICE",
                                    "DMA_BIDIRECTIONAL"};
  return kNames[direction];
}

bool allows(rc1000_dma_direction direction, bool writes) {
  return direction != (writes ? RC1000_DMA_TO_DEVICE : RC1000_DMA_FROM_DEVICE);
}

}  // namespace

std::string GuestMemory::Entry::title() const {
  return fmt::format("the {} at {}",
                     !is_coherent ? "buffer that was mapped"
                     : pool != 0  ? "pool's block that was allocated"
                                  : "memory that was allocated",
                     site_of(call));
}

void GuestMemory::add(Range range, Path path) {
  check_dma_of(*range.device);
  longest_ = std::max(longest_, range.bytes);
  Entry entry{std::move(range)};
  const std::span ram = transport_.ram_from(entry.address);
  if (!entry.is_coherent && path != Path::kGuestBounceBuffer && entry.bytes <= ram.size()) {
    // access_error() checks the direction of reads, and gives it Linux's name.
    entry.mapping = std::make_unique<DmaMapping>(
        DmaMapping::Params{
            ram.first(entry.bytes),
            allows(entry.direction, true) ? RC1000_DMA_BIDIRECTIONAL : RC1000_DMA_TO_DEVICE,
            entry.call,
            path == Path::kSimulatedCopy && entries_over(entry.address, entry.bytes).empty()},
        entry.device->recorder(), no_calls_);
  }
  if (!entry.is_coherent && records_) {
    entry.record = records_.add(entry.call, [&] {
      return Record{.name = entry.device->label(),
                    .action = name_of(entry.direction),
                    .start = now(),
                    .bytes = entry.bytes};
    });
    recorder_.trace()->add_page(entry.record.id, 0, entry.address, entry.bytes);
  }
  live_.emplace(entry.address, std::move(entry));
}

void GuestMemory::remove(const Range& range, bool syncs) {
  const auto score = [&range](const Entries::value_type& one) {
    const Entry& entry = one.second;
    return std::tuple(entry.is_coherent == range.is_coherent, entry.device == range.device,
                      entry.direction == range.direction, entry.bytes == range.bytes);
  };
  const auto [first, last] = live_.equal_range(range.address);
  const auto found = std::ranges::max_element(first, last, {}, score);
  const char* verb = range.is_coherent ? "freed" : "unmapped";
  if (found == last || found->second.is_coherent != range.is_coherent)
    return flag_unknown(range, verb);

  const Entry& entry = found->second;
  const auto flag_mismatch = [&](Rule rule, const std::string& how) {
    flag(range.device->recorder(), {rule, fmt::format("{} {}", entry.title(), how), "", range.call,
                                    "give the same device, size and direction to both calls"});
  };
  if (entry.device != range.device) {
    flag_mismatch(Rule::kDmaWrongDevice, fmt::format("for {} is {} for {}", entry.device->title(),
                                                     verb, range.device->title()));
  } else if (entry.direction != range.direction) {
    flag_mismatch(Rule::kDmaDirection,
                  fmt::format("as {} is unmapped as {}", linux_name_of(entry.direction),
                              linux_name_of(range.direction)));
  } else if (entry.bytes != range.bytes) {
    flag_mismatch(Rule::kBadCall,
                  fmt::format("with {} bytes is {} with {}", entry.bytes, verb, range.bytes));
  }
  if (entry.mapping && syncs) entry.mapping->sync_for_cpu(0, entry.bytes, range.call);
  end(found, range.call);
}

void GuestMemory::sync(const Range& range, bool is_for_cpu) {
  if (range.bytes == 0) return;
  bool is_mapped = false;
  bool is_allowed = false;
  for (const Entry* entry : entries_over(range.address, 1)) {
    const std::uint64_t offset = range.address - entry->address;
    if (range.bytes > entry->bytes - offset || entry->device != range.device) continue;
    is_mapped = true;
    is_allowed = is_allowed || entry->direction == range.direction ||
                 entry->direction == RC1000_DMA_BIDIRECTIONAL;
    if (entry->mapping && is_for_cpu) entry->mapping->sync_for_cpu(offset, range.bytes, range.call);
    if (entry->mapping && !is_for_cpu)
      entry->mapping->sync_for_device(offset, range.bytes, range.call);
  }
  if (!is_mapped) return flag_unknown(range, "synced");
  if (is_allowed) return;
  const Entry& entry = *entries_over(range.address, 1).front();
  flag(range.device->recorder(),
       {Rule::kDmaDirection,
        fmt::format("{} as {} is synced as {}", entry.title(), linux_name_of(entry.direction),
                    linux_name_of(range.direction)),
        "", range.call, "give the mapping's direction to each sync"});
}

void GuestMemory::flag_unknown(const Range& range, const char* verb) {
  const auto live = entries_over(range.address, 1);
  flag(range.device->recorder(),
       {Rule::kBadCall,
        fmt::format("a range of {} bytes is {}, but its bus address {:#010x} {}", range.bytes, verb,
                    range.address,
                    live.empty() ? explain_unmapped(*range.device, range.address).reason
                                 : fmt::format("is at offset {} of {}, which has {} bytes",
                                               range.address - live[0]->address, live[0]->title(),
                                               live[0]->bytes)),
        "", range.call, "use the device, the address and the size of the mapping, while it lasts"});
}

void GuestMemory::expect_dma() {
  std::size_t budget = 4 * DmaMapping::kSmallBytes;
  for (const auto& [address, entry] : live_) {
    if (entry.mapping) entry.mapping->expect_dma(budget);
  }
}

GuestMemory::Entries::iterator GuestMemory::end(Entries::iterator position, const Cause& call) {
  if (ended_.size() == kMaxEndedRanges) ended_.pop_back();
  Entry& entry = ended_.emplace_front(std::move(position->second));
  entry.ended = call;
  entry.mapping.reset();
  records_.end(entry.record, now());
  return live_.erase(position);
}

void GuestMemory::end_as_leaks(const std::function<bool(const Entry&)>& is_left, const char* when) {
  std::map<std::pair<std::string, std::string>, Range> leaks;  // by site and device
  for (auto position = live_.begin(); position != live_.end();) {
    const Entry& entry = position->second;
    if (!is_left(entry)) {
      ++position;
      continue;
    }
    const auto [leak, is_first] =
        leaks.try_emplace({site_of(entry.call), entry.device->name()}, entry);
    if (!is_first) leak->second.bytes += entry.bytes;
    position = end(position, {.file = "the driver's removal"});
  }
  for (const auto& [key, leak] : leaks) {
    flag(leak.device->recorder(),
         {Rule::kLeak,
          fmt::format("the {} bytes that this line {} when {}", leak.bytes,
                      leak.is_coherent ? "allocated are not freed" : "mapped are still mapped",
                      when),
          "", leak.call});
  }
}

void GuestMemory::driver_unbound(Device& device) {
  end_as_leaks([&device](const Entry& entry) { return entry.device == &device; },
               "the driver is unbound");
  // A DMA that is still running is a use after free.
  if (!device.has_pending_work()) checked_.erase(&device.function());
}

void GuestMemory::pool_destroyed(std::uint64_t pool) {
  end_as_leaks([pool](const Entry& entry) { return entry.pool == pool; },
               "their pool is destroyed");
}

void GuestMemory::module_unloaded(const std::string& module) {
  end_as_leaks([&module](const Entry& entry) { return entry.module == module; },
               "the module is unloaded");
}

std::vector<std::string> GuestMemory::dump() const {
  std::vector<std::string> lines;
  if (!live_.empty()) lines.emplace_back("Host memory that the devices can reach");
  for (const auto& [address, entry] : live_) {
    lines.push_back(fmt::format("  {:#010x} {} bytes, {}, from {}, for {}", address, entry.bytes,
                                entry.is_coherent ? "coherent" : linux_name_of(entry.direction),
                                site_of(entry.call), entry.device->title()));
  }
  return lines;
}

std::vector<GuestMemory::Entry*> GuestMemory::entries_over(std::uint64_t address,
                                                           std::uint64_t bytes) {
  std::vector<Entry*> entries;
  for (auto one = live_.lower_bound(address - std::min(address, longest_));
       one != live_.end() && one->first < address + bytes; ++one) {
    if (one->first + one->second.bytes > address) entries.push_back(&one->second);
  }
  return entries;
}

GuestMemory::Entry* GuestMemory::entry_for(const Device& device, std::uint64_t address,
                                           bool writes) {
  const std::vector<Entry*> entries = entries_over(address, 1);
  const auto best = std::ranges::max_element(entries, {}, [&](const Entry* entry) {
    return std::tuple(entry->device == &device, allows(entry->direction, writes),
                      entry->address + entry->bytes);
  });
  return best != entries.end() ? *best : nullptr;
}

// The guest uses addresses again at once, so an overrun often reaches memory that was mapped
// earlier. The more recent event is the likelier cause.
pci::AbortInfo GuestMemory::explain_unmapped(const Device& device, std::uint64_t address) {
  const Entry* before = entry_for(device, address - 1, false);
  const auto ended = std::ranges::find_if(
      ended_, [address](const Entry& entry) { return entry.contains(address); });
  if (ended != ended_.end() && (before == nullptr || ended->ended.call > before->call.call)) {
    return {false, Rule::kDmaAfterFree,
            fmt::format("lies in {}, and {} at {}", ended->title(),
                        ended->is_coherent ? "freed" : "unmapped", site_of(ended->ended))};
  }
  return {false, Rule::kDmaUnmapped,
          before != nullptr ? "runs past the end of " + before->title()
                            : "reaches nothing that is mapped"};
}

std::optional<pci::AbortInfo> GuestMemory::access_error(const tlm::tlm_generic_payload& dma,
                                                        Device& device, bool writes) {
  const std::uint64_t end = dma.get_address() + dma.get_data_length();
  // A block may come in several bursts. Only a master that names its address register shows that.
  const bool continues = !last_burst_.via.empty() &&
                         last_burst_ == Burst{via_of(dma), cause_of(dma).call, dma.get_address()};
  const Entry* previous = continues ? entry_for(device, last_burst_.end - 1, writes) : nullptr;
  for (std::uint64_t at = dma.get_address(); at < end; at = previous->address + previous->bytes) {
    const Entry* entry = entry_for(device, at, writes);
    if (entry == nullptr) return explain_unmapped(device, at);
    // Only the entries of one scatterlist may be used as one.
    if (previous != nullptr && entry != previous &&
        (entry->scatterlist == 0 || entry->scatterlist != previous->scatterlist))
      return pci::AbortInfo{false, Rule::kDmaUnmapped, "runs past the end of " + previous->title()};
    if (entry->device != &device) {
      return pci::AbortInfo{
          false, Rule::kDmaWrongDevice,
          fmt::format("lies in {} for {}", entry->title(), entry->device->title())};
    }
    if (!allows(entry->direction, writes)) {
      return pci::AbortInfo{
          false, Rule::kDmaDirection,
          fmt::format("lies in {} as {}", entry->title(), linux_name_of(entry->direction))};
    }
    previous = entry;
  }
  return std::nullopt;
}

tlm::tlm_response_status GuestMemory::access(tlm::tlm_generic_payload& payload, bool writes,
                                             pci::AbortInfo& abort_info) {
  const std::size_t bytes = payload.get_data_length();
  if (walk(payload, 0, bytes, false) < bytes) {
    abort_info = {.reason = "lies outside the guest's RAM"};
    return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  }
  const auto* transaction = payload.get_extension<pci::Transaction>();
  const auto master = checked_.find(transaction != nullptr ? transaction->master : nullptr);
  if (master == checked_.end()) {
    walk(payload, 0, bytes, true);
    return tlm::TLM_OK_RESPONSE;
  }

  // A violation ends in an abort, as it would behind an IOMMU, unless its rule is tolerated.
  Device& device = *master->second;
  if (const auto error = access_error(payload, device, writes)) {
    const Rule rule = error->rule.value_or(Rule::kDmaUnmapped);
    if (!recorder_.tolerates(rule)) {
      abort_info = *error;
      return rule == Rule::kDmaDirection ? tlm::TLM_GENERIC_ERROR_RESPONSE
                                         : tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }
    flag(device.recorder(), {rule,
                             fmt::format("a DMA of {} bytes at bus address {:#010x} {}", bytes,
                                         payload.get_address(), error->reason),
                             via_of(payload), cause_of(payload)});
  }
  if (payload.get_command() != tlm::TLM_IGNORE_COMMAND) move_checked(payload, device);
  return tlm::TLM_OK_RESPONSE;
}

void GuestMemory::move_checked(tlm::tlm_generic_payload& dma, Device& device) {
  last_burst_ = {via_of(dma), cause_of(dma).call, dma.get_address() + dma.get_data_length()};
  for (std::size_t done = 0, bytes = 0; done < dma.get_data_length(); done += bytes) {
    const std::uint64_t at = dma.get_address() + done;
    const Entry* entry = entry_for(device, at, dma.is_write());
    bytes = dma.get_data_length() - done;
    if (entry != nullptr) bytes = std::min(bytes, entry->address + entry->bytes - at);
    if (entry == nullptr || !entry->mapping) {
      walk(dma, done, bytes, true);
      continue;
    }
    const std::span part = entry->mapping->device_side().subspan(at - entry->address, bytes);
    entry->mapping->before(dma, at - entry->address, bytes);
    exchange(dma, done, part);
    if (records_) checksum_ += host::checksum_of(at, part);
    // The same memory may be mapped twice, and the other mapping must not blame the CPU.
    for (const Entry* other : entries_over(at, bytes)) {
      if (!other->mapping || (other != entry && !dma.is_write())) continue;
      const std::uint64_t first = std::max(at, other->address);
      other->mapping->after(dma, first - other->address,
                            std::min(at + bytes, other->address + other->bytes) - first);
    }
  }
}

unsigned GuestMemory::debug(tlm::tlm_generic_payload& payload) {
  const std::uint64_t checksum = checksum_;
  const std::size_t moved = walk(payload, 0, payload.get_data_length(), true);
  checksum_ = checksum;
  return moved;
}

std::size_t GuestMemory::walk(tlm::tlm_generic_payload& payload, std::size_t offset,
                              std::size_t most, bool moves_data) {
  std::size_t done = 0;
  while (done < most) {
    const std::uint64_t at = payload.get_address() + offset + done;
    const std::span ram = transport_.ram_from(at);
    if (ram.empty()) break;
    const std::span part = ram.first(std::min(ram.size(), most - done));
    if (moves_data && payload.get_command() != tlm::TLM_IGNORE_COMMAND) {
      exchange(payload, offset + done, part);
      if (records_) checksum_ += host::checksum_of(at, part);
    }
    done += part.size();
  }
  return done;
}

}  // namespace rc1000::platform
