// The host API's DMA calls: coherent memory, barriers and streaming mappings.
#include "models/tlm/kernel_time.h"
#include "models/tlm/reporting.h"
#include "platform/checker/program_memory.h"
#include "platform/host_api/call.h"

using namespace rc1000;
using namespace rc1000::platform;

struct rc1000_mapping {
  static constexpr std::string_view kName = "mapping";
  static constexpr std::string_view kReleaseCall = "rc1000_dma_unmap";
  rc1000_node& node;
  MappingTable::Position entry;
  Cause record;
};

namespace {

// Runs an allocation of bus addresses, and names the size if there is no room for it.
template <typename Allocate>
auto allocate_or_throw(std::size_t bytes, std::string_view limit, Allocate allocate) {
  if (bytes == 0) throw Error(RC1000_E_ARGUMENT, "a DMA buffer cannot be empty");
  try {
    return allocate();
  } catch (const std::bad_alloc&) {
    throw Error(RC1000_E_MEMORY, "there is no room for {} more bytes; {}", bytes, limit);
  }
}

void spend_page_time(const Machine& machine, std::size_t pages) {
  wait_for(pages * machine.settings.number("host.page_time"));
}

Cause record_mapping(const Machine& machine, const Cause& cause, const rc1000_device& device,
                     const rc1000_mapping& mapping, std::size_t bytes,
                     rc1000_dma_direction direction) {
  const Cause record = device.node.mapping_records.add(cause, [&] {
    return Record{
        .name = device.model.label(), .action = name_of(direction), .start = now(), .bytes = bytes};
  });
  if (traces::TraceWriter* trace = machine.recorder.trace()) {
    std::uint64_t offset = 0;
    for (const rc1000_dma_segment& segment : mapping.entry->segments) {
      trace->add_page(record.id, offset, segment.bus_address, segment.bytes);
      offset += segment.bytes;
    }
  }
  return record;
}

void check_buffer(Machine& machine, const Call& call, const MappingTable& mappings,
                  std::span<std::uint8_t> buffer, rc1000_dma_direction direction) {
  if (!is_in_address_space(buffer) || !is_readable(buffer)) {
    throw Error(RC1000_E_ARGUMENT, "the {} bytes at `buffer` are not all memory of this program",
                buffer.size());
  }
  if (direction != RC1000_DMA_TO_DEVICE && !is_writable(buffer)) {
    throw Error(RC1000_E_ARGUMENT, "`buffer` is read-only, so it can only be RC1000_DMA_TO_DEVICE");
  }
  if (const DmaMapping* conflict = mappings.conflicting_mapping(buffer, direction)) {
    flag(machine.recorder,
         {Rule::kDmaDirection,
          fmt::format("the buffer is mapped already, at {}, and a device may write to it through "
                      "one of the two",
                      site_of(conflict->params().made)),
          {},
          call.cause,
          "to work in place, map the buffer once, as RC1000_DMA_BIDIRECTIONAL"});
    fail_for_own_violation(call);
  }
}

const Perturbation* perturbed(Machine& machine, std::string_view kind, const Call& call,
                              const char* effect) {
  const Perturbation* chosen = machine.schedule.at(kind, call.cause);
  if (chosen != nullptr) {
    machine.schedule.explain(*chosen, 0,
                             fmt::format("the mapping from {} {}", site_of(call.cause), effect));
  }
  return chosen;
}

// StoreBuffer orders stores by the name of the call, and loads are never reordered.
rc1000_status barrier(const Site& site, rc1000_node* node) {
  return timed(site, [&](Machine& machine, const Call&) { machine.handles.get(node); });
}

enum class Receiver { kCpu, kDevice };

// The host's caches are coherent, as a PC's are, so a sync takes only host.call_time. Without
// `bytes`, the whole buffer is synced.
rc1000_status sync(const Site& site, Receiver receiver, rc1000_mapping* mapping,
                   std::size_t offset = 0, std::optional<std::size_t> bytes = {}) {
  return timed(site, [&](Machine& machine, const Call& call) {
    const MappingTable::Entry& entry = *machine.handles.get(mapping)->entry;
    const std::size_t count = bytes.value_or(entry.bytes);
    if (offset > entry.bytes || count > entry.bytes - offset) {
      throw Error(RC1000_E_ARGUMENT, "{} bytes from offset {} are not within the mapping's {}",
                  count, offset, entry.bytes);
    }
    if (receiver == Receiver::kCpu) {
      entry.mapping->sync_for_cpu(offset, count, call.cause);
    } else {
      entry.mapping->sync_for_device(offset, count, call.cause);
    }
    fail_for_violations(call);
  });
}

}  // namespace

rc1000_status rc1000_dma_alloc_at(RC1000_SITE, rc1000_device* device, size_t bytes, void** memory,
                                  uint64_t* bus_address) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    void*& data = required(memory, "memory");
    uint64_t& address = required(bus_address, "bus_address");
    const auto owner = machine.handles.get(device);
    rc1000_node& node = owner->node;
    host::Memory& ram = node.model.host.memory;
    const auto coherent = allocate_or_throw(bytes, "coherent memory is limited to 1008 MiB", [&] {
      return ram.allocate(bytes, &owner->model.function());
    });
    data = coherent.data;
    address = coherent.bus_address;
    node.mappings.add({&owner->model, true, data, bytes, {{address, bytes}}, call.cause});
    if (call.record == nullptr) return;
    call.record->address = address;
    call.record->bytes = bytes;
  });
}

rc1000_status rc1000_dma_free_at(RC1000_SITE, rc1000_device* device, void* memory) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    rc1000_node& node = machine.handles.get(device)->node;
    if (!node.model.host.memory.free(memory)) {
      throw Error(RC1000_E_ARGUMENT,
                  "this memory is not from rc1000_dma_alloc(), or is already freed");
    }
    node.mappings.end_coherent(memory, machine.handles.get(device)->model, call.cause);
    fail_for_own_violation(call);
  });
}

rc1000_status rc1000_mb_at(RC1000_SITE, rc1000_node* node) {
  return barrier({__func__, file, line}, node);
}

rc1000_status rc1000_wmb_at(RC1000_SITE, rc1000_node* node) {
  return barrier({__func__, file, line}, node);
}

rc1000_status rc1000_rmb_at(RC1000_SITE, rc1000_node* node) {
  return barrier({__func__, file, line}, node);
}

rc1000_status rc1000_dma_map_at(RC1000_SITE, rc1000_device* device, void* buffer, size_t bytes,
                                rc1000_dma_direction direction, rc1000_mapping** mapping) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    rc1000_mapping*& result = required(mapping, "mapping");
    std::uint8_t* data = &required(static_cast<std::uint8_t*>(buffer), "buffer");
    if (direction < RC1000_DMA_TO_DEVICE || direction > RC1000_DMA_BIDIRECTIONAL) {
      throw Error(RC1000_E_ARGUMENT, "{} is not a DMA direction", static_cast<int>(direction));
    }
    const auto target = machine.handles.get(device);
    rc1000_node& node = target->node;
    host::Memory& ram = node.model.host.memory;
    constexpr std::string_view kLimit = "at most 2 GiB can be mapped at once";
    auto streaming = allocate_or_throw(bytes, kLimit, [&] {
      if (bytes > host::Memory::kMaxMappedBytes) throw std::bad_alloc();
      check_buffer(machine, call, node.mappings, {data, bytes}, direction);
      const bool uses_bounce_buffer =
          perturbed(machine, perturb::kCache, call,
                    "was not cache-coherent, so the CPU and the device saw each other's data only "
                    "at a sync") != nullptr ||
          machine.settings.number("host.bounce_buffers") != 0;
      // Hashing the buffers would take a quarter of the time at the fast fidelity. The built-in
      // jobs run no code of the user's, and the other fidelities check the same drivers.
      const bool detects_stores = !machine.recording.is_own_program() ||
                                  machine.settings.text("simulation.fidelity") != "fast";
      return std::make_unique<DmaMapping>(
          DmaMapping::Params{
              {data, bytes}, direction, call.cause, uses_bounce_buffer, detects_stores},
          target->model.recorder(), machine.checker.callers.call_count());
    });
    const Perturbation* uneven = perturbed(machine, perturb::kSegments, call,
                                           "started inside a page, and had uneven segments");
    auto segments = allocate_or_throw(bytes, kLimit, [&] {
      return ram.map(streaming->device_side(), direction != RC1000_DMA_TO_DEVICE,
                     &target->model.function(), streaming.get(),
                     uneven != nullptr ? std::optional(uneven->variant) : std::nullopt);
    });
    const auto made = std::make_shared<rc1000_mapping>(rc1000_mapping{
        node, node.mappings.add({&target->model, false, data, bytes, std::move(segments),
                                 call.cause, std::move(streaming)})});
    made->record = record_mapping(machine, call.cause, *target, *made, bytes, direction);
    if (call.record != nullptr) call.record->bytes = bytes;
    spend_page_time(machine, made->entry->segments.size());
    result = machine.handles.add(made, call.cause);
  });
}

rc1000_status rc1000_dma_unmap_at(RC1000_SITE, rc1000_mapping* mapping) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    const auto ended = machine.handles.remove(mapping);
    const MappingTable::Entry& entry = *ended->entry;
    const std::size_t pages = entry.segments.size();
    entry.mapping->sync_for_cpu(0, entry.bytes, call.cause);
    ended->node.model.host.memory.unmap(entry.segments);
    ended->node.mappings.end(ended->entry, call.cause);
    ended->node.mapping_records.end(ended->record, now());
    spend_page_time(machine, pages);
    fail_for_violations(call);
  });
}

rc1000_status rc1000_dma_segments_at(RC1000_SITE, rc1000_mapping* mapping,
                                     const rc1000_dma_segment** segments, size_t* count) {
  return untimed({__func__, file, line}, [&](Machine& machine) {
    const auto found = machine.handles.get(mapping);
    required(segments, "segments") = found->entry->segments.data();
    required(count, "count") = found->entry->segments.size();
  });
}

rc1000_status rc1000_dma_sync_for_cpu_at(RC1000_SITE, rc1000_mapping* mapping) {
  return sync({__func__, file, line}, Receiver::kCpu, mapping);
}

rc1000_status rc1000_dma_sync_for_device_at(RC1000_SITE, rc1000_mapping* mapping) {
  return sync({__func__, file, line}, Receiver::kDevice, mapping);
}

rc1000_status rc1000_dma_sync_range_for_cpu_at(RC1000_SITE, rc1000_mapping* mapping, size_t offset,
                                               size_t bytes) {
  return sync({__func__, file, line}, Receiver::kCpu, mapping, offset, bytes);
}

rc1000_status rc1000_dma_sync_range_for_device_at(RC1000_SITE, rc1000_mapping* mapping,
                                                  size_t offset, size_t bytes) {
  return sync({__func__, file, line}, Receiver::kDevice, mapping, offset, bytes);
}
