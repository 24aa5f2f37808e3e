// Reads a copy command's scatter-gather list, and transfers each segment over the PCIe link.
#include "models/gpu/copy_engine.h"

#include <algorithm>

#include "models/tlm/kernel_time.h"

namespace rc1000::gpu {

unsigned CopyEngine::copy(const rc1000_gpu_command& command, const Cause& cause, const bool& stop) {
  bytes_ = 0;
  if (command.device_address > memory_.size()) return RC1000_GPU_OUT_OF_RANGE;
  std::span<std::uint8_t> rest = memory_.subspan(command.device_address);

  request_.transaction.pipelined = false;
  for (std::size_t index = 0; index < command.count && !stop; ++index) {
    if (index % list_.size() == 0) {
      const std::size_t entries = std::min(list_.size(), command.count - index);
      if (!request(tlm::TLM_READ_COMMAND, command.as.segment_list + index * sizeof list_[0],
                   list_.data(), entries * sizeof list_[0], cause)) {
        return RC1000_GPU_BUS_FAULT;
      }
    }
    const rc1000_gpu_segment& segment = list_[index % list_.size()];
    if (segment.bytes > rest.size()) return RC1000_GPU_OUT_OF_RANGE;
    bytes_ += segment.bytes;
    if (!move(segment, rest, command.opcode == RC1000_GPU_COPY_IN, cause, stop))
      return RC1000_GPU_BUS_FAULT;
    rest = rest.subspan(segment.bytes);
  }
  return RC1000_GPU_NO_FAULT;
}

bool CopyEngine::move(const rc1000_gpu_segment& segment, std::span<std::uint8_t> place,
                      bool to_device, const Cause& cause, const bool& stop) {
  if (segment.bytes == 0) return true;
  const Picoseconds start = now();
  Picoseconds link_time = 0;
  std::size_t done = 0;
  bool rejected = false;
  while (done < segment.bytes && !stop && !rejected) {
    const std::size_t bytes = std::min(kRequestBytes, segment.bytes - done);
    rejected = !request(to_device ? tlm::TLM_READ_COMMAND : tlm::TLM_WRITE_COMMAND,
                        segment.bus_address + done, &place[done], bytes, cause);
    request_.transaction.pipelined = true;
    link_time += request_.transaction.bus_time;
    done += rejected ? 0 : bytes;
  }
  descriptors_.add(cause, [&] {
    Record record{"segment",           to_device ? "upload" : "download", start, now(),
                  segment.bus_address, place.data() - memory_.data(),     done};
    record.details.add("bus_ps", link_time);
    return record;
  });
  return !rejected;
}

bool CopyEngine::request(tlm::tlm_command command, std::uint64_t address, void* data,
                         std::size_t bytes, const Cause& cause) {
  request_.prepare(command, address, data, bytes, cause, "SUBMITTED.COUNT");
  return function_.is_master() && function_.master(request_);
}

}  // namespace rc1000::gpu
