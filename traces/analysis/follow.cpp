#include "traces/analysis/follow.h"

#include <algorithm>
#include <list>
#include <map>
#include <span>

#include "traces/analysis/devices.h"

namespace rc1000::traces {
namespace {

constexpr const char* kHasBusAddress = " AND address <= ?1 AND address + bytes > ?1";
constexpr const char* kHasLocalAddress = " AND local_address <= ?1 AND local_address + bytes > ?1";
constexpr const char* kInOrder = " ORDER BY start_ps, records.id";

class Follower {
 public:
  Follower(const Trace& trace, const Device& device) : trace_(trace), device_(device) {}

  std::optional<Journey> follow(const Transaction& mapping, std::uint64_t offset);

 private:
  std::string on_device(std::vector<std::string> kinds, Window time) const {
    return trace_.condition({{device_.component}, std::move(kinds), time});
  }
  void add(const std::optional<Transaction>& transaction);
  void add_with_causes(std::optional<Transaction> transaction);
  void add_carrier(const Transaction& carrier, std::uint64_t local_address);
  void follow_on_device(const Transaction& upload, std::uint64_t local_address,
                        const Window& mapped);
  void follow_transfers(std::uint64_t address, const Window& mapped);
  void add_next_interrupt(const Transaction& carrier);

  const Trace& trace_;
  const Device& device_;
  std::map<std::pair<Picoseconds, std::uint64_t>, Transaction> steps_;
};

void Follower::add(const std::optional<Transaction>& transaction) {
  if (transaction) steps_[{transaction->start, transaction->id}] = *transaction;
}

// Adds the chain of causes, back to the driver's call.
void Follower::add_with_causes(std::optional<Transaction> transaction) {
  while (transaction) {
    add(transaction);
    const std::uint64_t cause = transaction->cause.value_or(0);
    if (transaction->kind == "call" || cause >= transaction->id) return;
    transaction = trace_.find(cause);
  }
}

// A carrier is a transaction that moves or processes the byte: a DMA transfer, a run of a lane (one
// copy of the datapath), a board design's work or a GPU kernel. Adds the carrier, its detail
// records for this byte, the change of the SRAM bank's owner (handover) and the next interrupt.
void Follower::add_carrier(const Transaction& carrier, std::uint64_t local_address) {
  add_with_causes(carrier);
  Cursor parts =
      trace_.where(std::string("cause = ?2") + kHasLocalAddress, local_address, carrier.id);
  while (const auto part = parts.next()) add(part);
  if (carrier.address && carrier.local_address) {
    const std::uint64_t address = *carrier.address + local_address - *carrier.local_address;
    add(trace_
            .where(std::string("cause = ?2 AND kind = 'burst'") + kHasBusAddress, address,
                   carrier.id)
            .next());
  }
  add(trace_
          .where(on_device({"handover"}, {carrier.start, carrier.start}) + kHasLocalAddress,
                 local_address)
          .next());
  add_next_interrupt(carrier);
}

void Follower::add_next_interrupt(const Transaction& carrier) {
  if (!carrier.end) return;
  add(trace_
          .where(on_device({"interrupt"}, {}) + " AND start_ps >= ?" + kInOrder + " LIMIT 1",
                 *carrier.end)
          .next());
}

void Follower::follow_on_device(const Transaction& upload, std::uint64_t local_address,
                                const Window& mapped) {
  add_carrier(upload, local_address);
  Cursor later = trace_.where(on_device({"descriptor", "lane", "work", "kernel"}, {}) +
                                  kHasLocalAddress + " AND start_ps > ?2" + kInOrder,
                              local_address, upload.start);
  const auto bus_offset = [](const Transaction& descriptor) {
    return descriptor.address.value_or(0) - descriptor.local_address.value_or(0);
  };
  std::optional<Transaction> download;
  while (const auto carrier = later.next()) {
    const auto repeats = [&](const Transaction& earlier) {
      return carrier->action == earlier.action && carrier->start <= mapped.to &&
             bus_offset(*carrier) == bus_offset(earlier);
    };
    // Stop at a transaction that no longer concerns this byte. After the download, only a retry of
    // that download does. Before it, an upload that is not a retry overwrites the byte.
    if (download ? !repeats(*download) : carrier->action == "upload" && !repeats(upload)) return;
    add_carrier(*carrier, local_address);
    if (carrier->action == "download") download = carrier;
  }
}

// A user's device has no local addresses, so only the transfers of this bus address are known.
void Follower::follow_transfers(std::uint64_t address, const Window& mapped) {
  Cursor transfers = trace_.where(on_device({"dma"}, mapped) + kHasBusAddress + kInOrder, address);
  transfers.each([&](const Transaction& transfer) {
    add_with_causes(transfer);
    add(trace_
            .where(std::string("cause = ?2 AND kind = 'burst'") + kHasBusAddress, address,
                   transfer.id)
            .next());
    add_next_interrupt(transfer);
  });
}

std::optional<Journey> Follower::follow(const Transaction& mapping, std::uint64_t offset) {
  Statement page = trace_.database().query(
      "SELECT address + ?2 - buffer_offset FROM pages WHERE mapping = ?1 AND buffer_offset <= ?2 "
      "AND buffer_offset + bytes > ?2",
      mapping.id, offset);
  if (!page.step()) return std::nullopt;

  Journey journey{device_.title, page.number(0)};
  journey.device_name = device_.name;
  add_with_causes(mapping);
  const Window mapped{mapping.start, mapping.end.value_or(kForever)};
  if (device_.kind == DeviceKind::kUser) {
    follow_transfers(journey.address, mapped);
  } else if (const auto upload =
                 trace_
                     .where(on_device({"descriptor"}, mapped) + " AND action = 'upload'" +
                                kHasBusAddress + kInOrder,
                            journey.address)
                     .next()) {
    const std::uint64_t local =
        upload->local_address.value_or(0) + journey.address - upload->address.value_or(0);
    journey.local_address = local;
    follow_on_device(*upload, local, mapped);
  }
  add(trace_
          .where("kind = 'call' AND name = 'rc1000_dma_unmap' AND start_ps <= ?1 AND end_ps >= ?1",
                 mapped.to)
          .next());
  for (auto& [when, step] : steps_) journey.steps.push_back(std::move(step));
  return journey;
}

// Counts `offset` through the input buffers of these devices. Cards that share a job each map one
// part of every chunk, so the order is each device's first buffer, then each one's second, and so
// on.
std::optional<Journey> follow_on(const Trace& trace, std::span<const Device> devices,
                                 std::uint64_t offset) {
  std::list<std::pair<const Device*, Cursor>> inputs;
  for (const Device& device : devices) {
    inputs.emplace_back(
        &device,
        trace.where(
            std::string("kind = 'mapping' AND name = ? AND action != 'from device'") + kInOrder,
            device.name));
  }
  while (!inputs.empty()) {
    auto& [device, mappings] = inputs.front();
    const std::optional<Transaction> mapping = mappings.next();
    if (!mapping) {
      inputs.pop_front();
      continue;
    }
    const std::uint64_t bytes = mapping->bytes.value_or(0);
    if (offset < bytes) return Follower(trace, *device).follow(*mapping, offset);
    offset -= bytes;
    inputs.splice(inputs.end(), inputs, inputs.begin());
  }
  return std::nullopt;
}

}  // namespace

std::vector<Journey> follow(const Trace& trace, std::uint64_t offset) {
  const std::vector<Device> devices = devices_in(trace);
  const std::size_t sharing_cards =
      cards_share_a_job(trace, devices)
          ? std::ranges::count(devices, DeviceKind::kCard, &Device::kind)
          : 1;
  std::vector<Journey> journeys;
  for (std::span rest(devices); !rest.empty();) {
    const std::size_t count = rest.front().kind == DeviceKind::kCard ? sharing_cards : 1;
    if (auto journey = follow_on(trace, rest.first(count), offset))
      journeys.push_back(std::move(*journey));
    rest = rest.subspan(count);
  }
  return journeys;
}

}  // namespace rc1000::traces
