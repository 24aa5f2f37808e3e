// Replaces the OpenCL kernel with simulation.fidelity=fast, which therefore needs no OpenCL
// platform.
#pragma once

#include "models/gpu/aes_ctr_kernel.h"
#include "models/tlm/openssl_ctr.h"

namespace rc1000::gpu {

class OpenSslKernel : public AesCtrBackend {
 public:
  void run(std::span<std::uint8_t> data, std::span<const std::uint8_t> key,
           std::span<const std::uint8_t, 16> counter) override {
    OpenSslCtr(key, counter).crypt(data);
  }
};

}  // namespace rc1000::gpu
