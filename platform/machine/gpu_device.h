// The GPU as a device of a node.
#pragma once

#include <memory>

#include "models/gpu/gpu.h"
#include "platform/machine/device.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {

// A kernel keeps no state between launches, so one serves every node.
std::shared_ptr<gpu::Kernel> gpu_kernel_for(const Settings& settings);

class GpuDevice final : public Device {
 public:
  GpuDevice(unsigned node, const Settings& settings, std::shared_ptr<gpu::Kernel> kernel,
            const Recorder& machine);

  pci::Function& function() override { return gpu_; }
  void prepare() override { kernel_->prepare(); }

  bool is_busy() override { return gpu_.is_busy(); }
  bool has_pending_work() override { return gpu_.is_busy(); }
  std::vector<RegisterBlock> register_blocks() override;
  std::vector<std::string> state() override;

 private:
  std::shared_ptr<gpu::Kernel> kernel_;
  gpu::Gpu gpu_;
};

}  // namespace rc1000::platform
