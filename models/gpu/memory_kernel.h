// The kernels of RC1000_GPU_MOVE and RC1000_GPU_FILL, which run at the speed of the DRAM.
#pragma once

#include <cstring>

#include "models/gpu/fermi/card.h"
#include "models/gpu/kernel.h"

namespace rc1000::gpu {

class MemoryKernel final : public Kernel {
 public:
  MemoryKernel(const fermi::Card& card, bool fills) : card_(card), fills_(fills) {}

  const char* command_name() const override { return fills_ ? "FILL" : "MOVE"; }

  std::vector<Range> validate(const rc1000_gpu_command& command) const override {
    const std::uint64_t bytes = command.as.work.bytes;
    if (fills_ && (command.count == 0 || bytes % command.count != 0))
      throw Error(RC1000_E_ARGUMENT, "{} bytes are not a multiple of its pattern's {}", bytes,
                  command.count);
    return {{command.device_address, bytes},
            {command.as.work.source, fills_ ? command.count : bytes}};
  }

  Execution start(const rc1000_gpu_command& command, std::span<std::uint8_t> /*memory*/) override {
    const double transfers =
        static_cast<double>(command.as.work.bytes) * (fermi::kWriteCost + (fills_ ? 0 : 1));
    const double seconds =
        transfers / (static_cast<double>(card_.memory_bandwidth) * fermi::kDramEfficiency);
    return {Clock(card_.clock).time_of(fermi::kDramLatency) +
                static_cast<Picoseconds>(seconds * kSecond),
            fills_ ? "fill" : "move"};
  }

  void finish(const rc1000_gpu_command& command, std::span<std::uint8_t> memory) override {
    const std::uint64_t bytes = command.as.work.bytes;
    std::uint8_t* target = memory.data() + command.device_address;
    std::uint64_t done = fills_ ? std::min<std::uint64_t>(command.count, bytes) : bytes;
    std::memmove(target, memory.data() + command.as.work.source, done);
    for (; done < bytes; done *= 2)
      std::memcpy(target + done, target, std::min(done, bytes - done));
  }

 private:
  fermi::Card card_;
  bool fills_;
};

}  // namespace rc1000::gpu
