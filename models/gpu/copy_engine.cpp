#include "models/gpu/copy_engine.h"

#include <algorithm>

namespace rc1000::gpu {

unsigned CopyEngine::copy(const rc1000_gpu_command& command, const Cause& cause, const bool& stop) {
  const auto direction =
      command.opcode == RC1000_GPU_COPY_IN ? tlm::TLM_READ_COMMAND : tlm::TLM_WRITE_COMMAND;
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
    for (std::size_t done = 0; done < segment.bytes && !stop; done += kRequestBytes) {
      if (!request(direction, segment.bus_address + done, &rest[done],
                   std::min(kRequestBytes, segment.bytes - done), cause)) {
        return RC1000_GPU_BUS_FAULT;
      }
      request_.transaction.pipelined = true;
    }
    rest = rest.subspan(segment.bytes);
  }
  return RC1000_GPU_NO_FAULT;
}

bool CopyEngine::request(tlm::tlm_command command, std::uint64_t address, void* data,
                         std::size_t bytes, const Cause& cause) {
  request_.prepare(command, address, data, bytes, cause);
  return function_.is_master() && function_.master(request_);
}

}  // namespace rc1000::gpu
