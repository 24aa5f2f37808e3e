// The GPU as a device of a node.
#pragma once

#include "models/gpu/fermi/card.h"
#include "models/gpu/gpu.h"
#include "platform/machine/device.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {

// The built-in kernels keep no state between launches, so all nodes share one table.
gpu::KernelTable gpu_kernels_for(const Settings& settings);

fermi::Card gpu_card(const Settings& settings);

class GpuDevice final : public Device {
 public:
  GpuDevice(unsigned node, const Settings& settings, gpu::KernelTable kernels,
            const Recorder& machine);

  pci::Function& function() override { return gpu_; }
  void prepare() override;

  bool is_busy() override { return gpu_.is_busy(); }
  bool has_pending_work() override { return gpu_.is_busy(); }
  std::vector<RegisterBlock> register_blocks() override;
  std::vector<std::string> state() override;

 private:
  gpu::KernelTable kernels_;
  gpu::Gpu gpu_;
};

}  // namespace rc1000::platform
