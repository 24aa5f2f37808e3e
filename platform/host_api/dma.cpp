// Coherent memory and streaming mappings.
#include "models/base/kernel_time.h"
#include "platform/host_api/machine.h"

using namespace rc1000;
using namespace rc1000::platform;

struct rc1000_mapping {
  static constexpr std::string_view kName = "mapping";
  host::Memory& memory;
  std::vector<rc1000_dma_segment> segments;
  Cause record;
};

namespace {

// Runs an allocation of bus addresses, and names the size if there is no room for it.
template <typename Allocate>
auto with_room(std::size_t bytes, std::string_view limit, Allocate allocate) {
  if (bytes == 0) throw Error(RC1000_E_ARGUMENT, "a DMA buffer cannot be empty");
  try {
    return allocate();
  } catch (const std::bad_alloc&) {
    throw Error(RC1000_E_MEMORY, "there is no room for {} more bytes; {}", bytes, limit);
  }
}

void spend_page_time(const Machine& machine, const rc1000_mapping& mapping) {
  wait_for(mapping.segments.size() * machine.settings.number("host.page_time"));
}

Cause record_mapping(const Machine& machine, const Cause& cause, const rc1000_device& device,
                     const rc1000_mapping& mapping, std::size_t bytes,
                     rc1000_dma_direction direction) {
  constexpr const char* kDirections[] = {nullptr, "to device", "from device", "both ways"};
  const Cause record = machine.mappings.add(cause, [&] {
    return Record{.name = device.is_card() ? "fpga" : "gpu",
                  .action = kDirections[direction],
                  .start = now(),
                  .bytes = bytes};
  });
  if (traces::TraceWriter* trace = machine.recorder.trace()) {
    std::uint64_t offset = 0;
    for (const rc1000_dma_segment& segment : mapping.segments) {
      trace->add_page(record.id, offset, segment.bus_address, segment.bytes);
      offset += segment.bytes;
    }
  }
  return record;
}

// The host's caches are coherent, as a PC's are, so a sync costs only the call.
rc1000_status sync(const Site& site, rc1000_mapping* mapping) {
  return timed(site, [&](Machine& machine, const Call&) { machine.handles.get(mapping); });
}

}  // namespace

rc1000_status rc1000_dma_alloc_at(RC1000_SITE, rc1000_device* device, size_t bytes, void** memory,
                                  uint64_t* bus_address) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    void*& data = required(memory, "memory");
    uint64_t& address = required(bus_address, "bus_address");
    host::Memory& ram = machine.handles.get(device)->node.host.memory;
    const auto coherent = with_room(bytes, "coherent memory is limited to 1008 MiB",
                                    [&] { return ram.allocate(bytes); });
    data = coherent.data;
    address = coherent.bus_address;
    if (call.record == nullptr) return;
    call.record->address = address;
    call.record->bytes = bytes;
  });
}

rc1000_status rc1000_dma_free_at(RC1000_SITE, rc1000_device* device, void* memory) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call&) {
    if (!machine.handles.get(device)->node.host.memory.free(memory)) {
      throw Error(RC1000_E_ARGUMENT,
                  "this memory is not from rc1000_dma_alloc(), or is already freed");
    }
  });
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
    host::Memory& ram = target->node.host.memory;
    auto segments = with_room(bytes, "at most 2 GiB can be mapped at once", [&] {
      return ram.map({data, bytes}, direction != RC1000_DMA_TO_DEVICE);
    });
    const auto made = std::make_shared<rc1000_mapping>(rc1000_mapping{ram, std::move(segments)});
    made->record = record_mapping(machine, call.cause, *target, *made, bytes, direction);
    if (call.record != nullptr) call.record->bytes = bytes;
    spend_page_time(machine, *made);
    result = machine.handles.add(made);
  });
}

rc1000_status rc1000_dma_unmap_at(RC1000_SITE, rc1000_mapping* mapping) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call&) {
    const auto ended = machine.handles.remove(mapping);
    ended->memory.unmap(ended->segments);
    machine.mappings.end(ended->record, now());
    spend_page_time(machine, *ended);
  });
}

rc1000_status rc1000_dma_segments(rc1000_mapping* mapping, const rc1000_dma_segment** segments,
                                  size_t* count) {
  return untimed([&](Machine& machine) {
    const auto found = machine.handles.get(mapping);
    required(segments, "segments") = found->segments.data();
    required(count, "count") = found->segments.size();
  });
}

rc1000_status rc1000_dma_sync_for_cpu_at(RC1000_SITE, rc1000_mapping* mapping) {
  return sync({__func__, file, line}, mapping);
}

rc1000_status rc1000_dma_sync_for_device_at(RC1000_SITE, rc1000_mapping* mapping) {
  return sync({__func__, file, line}, mapping);
}
