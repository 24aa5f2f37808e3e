// The GPU's copy engine: moves data between device memory and a scatter-gather list in host memory.
// It pipelines its requests, so a copy incurs the link's latency once and not for every page.
#pragma once

#include <rc1000/gpu_queue.h>

#include <array>
#include <cstdint>
#include <span>

#include "models/pci/function.h"

namespace rc1000::gpu {

class CopyEngine {
 public:
  CopyEngine(pci::Function& function, std::span<std::uint8_t> memory, Track descriptors)
      : function_(function), memory_(memory), descriptors_(descriptors) {}

  // Blocks until the copy ends or `stop` becomes true. Returns a value for the FAULT register.
  unsigned copy(const rc1000_gpu_command& command, const Cause& cause, const bool& stop);
  const pci::Request& last_request() const { return request_; }
  // The size of the segments that the last copy has started.
  std::uint64_t last_bytes() const { return bytes_; }

 private:
  static constexpr std::size_t kRequestBytes = 4096;

  bool move(const rc1000_gpu_segment& segment, std::span<std::uint8_t> place, bool to_device,
            const Cause& cause, const bool& stop);
  bool request(tlm::tlm_command command, std::uint64_t address, void* data, std::size_t bytes,
               const Cause& cause);

  pci::Function& function_;
  std::span<std::uint8_t> memory_;
  Track descriptors_;
  pci::Request request_;
  std::uint64_t bytes_ = 0;
  std::array<rc1000_gpu_segment, kRequestBytes / sizeof(rc1000_gpu_segment)> list_{};
};

}  // namespace rc1000::gpu
