// The kernel of RC1000_GPU_AES_CTR. A back end computes its output, and KernelTiming or
// ExecutedAes its duration.
#pragma once

#include <rc1000/ciphers.h>

#include "models/gpu/executed_aes.h"
#include "models/gpu/kernel.h"
#include "models/gpu/kernel_timing.h"

namespace rc1000::gpu {

inline constexpr std::size_t kBlockBytes = RC1000_BLOCK_BYTES;

constexpr unsigned rounds_for(std::size_t key_bytes) {
  return static_cast<unsigned>(key_bytes / 4 + 6);
}

// Computes AES-CTR on the computer that runs the simulator. Both functions throw Error.
class AesCtrBackend {
 public:
  virtual ~AesCtrBackend() = default;

  // Does the set-up that the first run() would otherwise do.
  virtual void prepare() {}
  // Encrypts `data` in place. Its size is a multiple of the 16-byte block.
  virtual void run(std::span<std::uint8_t> data, std::span<const std::uint8_t> key,
                   std::span<const std::uint8_t, 16> counter) = 0;
};

class AesCtrKernel final : public Kernel {
 public:
  // With `executed`, the timing is not used.
  AesCtrKernel(const KernelTiming& timing, std::unique_ptr<AesCtrBackend> backend,
               std::unique_ptr<ExecutedAes> executed = {})
      : timing_(timing), backend_(std::move(backend)), executed_(std::move(executed)) {}

  const char* command_name() const override { return "AES_CTR"; }
  void prepare() override;
  std::vector<Range> validate(const rc1000_gpu_command& command) const override;
  Execution start(const rc1000_gpu_command& command, std::span<std::uint8_t> memory) override;
  void finish(const rc1000_gpu_command& command, std::span<std::uint8_t> memory) override;

 private:
  KernelTiming timing_;
  std::unique_ptr<AesCtrBackend> backend_;
  std::unique_ptr<ExecutedAes> executed_;
};

}  // namespace rc1000::gpu
