// Runs aes_ctr.cl on an OpenCL device of the computer that runs the simulator. OpenCL is not used
// until the first prepare() or run(), so a simulation whose GPU is never used needs no OpenCL
// platform.
#pragma once

#include <memory>
#include <string>

#include "models/gpu/aes_ctr_kernel.h"

namespace rc1000::gpu {

class OpenClKernel : public AesCtrBackend {
 public:
  // `device` is part of a platform's or a device's name, matched case-insensitively. If it is
  // empty, pocl is used if present, and otherwise the first device found. `variant` is a value of
  // the setting gpu.kernel.
  explicit OpenClKernel(std::string device, std::string variant = "tables");
  ~OpenClKernel() override;

  // Finds the device and builds the kernel, once. Throws Error. Needs a stack of megabytes.
  void prepare() override;

  void run(std::span<std::uint8_t> data, std::span<const std::uint8_t> key,
           std::span<const std::uint8_t, 16> counter) override;

 private:
  struct Built;

  std::string device_;
  std::string variant_;
  std::unique_ptr<Built> built_;
};

}  // namespace rc1000::gpu
