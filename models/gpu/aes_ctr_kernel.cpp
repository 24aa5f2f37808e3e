// Validation, timing and execution of the GPU's AES-CTR command.
#include "models/gpu/aes_ctr_kernel.h"

namespace rc1000::gpu {

std::vector<Kernel::Range> AesCtrKernel::validate(const rc1000_gpu_command& command) const {
  const std::size_t key_bytes = command.key_bytes;
  if (command.count == 0 || (key_bytes != 16 && key_bytes != 24 && key_bytes != 32)) {
    throw Error(
        RC1000_E_ARGUMENT,
        "it has {} blocks and a key of {} bytes; a launch needs at least 1, and 16, 24 or 32",
        command.count, key_bytes);
  }
  return {{command.device_address, command.count * kBlockBytes}};
}

void AesCtrKernel::prepare() {
  backend_->prepare();
  if (executed_) executed_->prepare();
}

Kernel::Execution AesCtrKernel::start(const rc1000_gpu_command& command,
                                      std::span<std::uint8_t> /*memory*/) {
  const unsigned rounds = rounds_for(command.key_bytes);
  if (executed_) return executed_->time(command.count, rounds);
  return {timing_.duration(command.count, rounds), "aes_ctr"};
}

void AesCtrKernel::finish(const rc1000_gpu_command& command, std::span<std::uint8_t> memory) {
  backend_->run(memory.subspan(command.device_address, command.count * kBlockBytes),
                {command.as.launch.key, command.key_bytes}, command.as.launch.counter);
}

}  // namespace rc1000::gpu
