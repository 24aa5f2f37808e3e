#include "platform/machine/gpu_device.h"

#include <rc1000/regs/gpu.h>

#include "models/gpu/gpu_table.h"
#include "models/gpu/opencl_kernel.h"
#include "models/gpu/openssl_kernel.h"
#include "platform/machine/model_params.h"

namespace rc1000::platform {

std::shared_ptr<gpu::Kernel> gpu_kernel_for(const Settings& settings) {
  if (is_fast(settings)) return std::make_shared<gpu::OpenSslKernel>();
  return std::make_shared<gpu::OpenClKernel>(settings.text("gpu.opencl_device"),
                                             settings.text("gpu.kernel"));
}

GpuDevice::GpuDevice(unsigned node, const Settings& settings, std::shared_ptr<gpu::Kernel> kernel,
                     const Recorder& machine)
    : Device({node, "gpu", "the GPU", "gpu", false}, machine),
      kernel_(std::move(kernel)),
      gpu_("gpu", gpu_params(settings, node), *kernel_, recorder()) {}

std::vector<Device::RegisterBlock> GpuDevice::register_blocks() {
  return {{RC1000_GPU_BAR_REGISTERS, "", gpu_table::kRegisters}};
}

std::vector<std::string> GpuDevice::state() {
  const auto get = [this](std::uint32_t offset) {
    return gpu_.peek(RC1000_GPU_BAR_REGISTERS, offset, 4);
  };
  std::string activity = gpu_.is_busy() ? "is busy" : "is idle";
  if (!gpu_.is_master()) activity += ", with COMMAND.MASTER 0";
  if (const auto fault = get(RC1000_GPU_FAULT)) {
    activity = fmt::format("has halted with fault {}", fault);
  }
  const std::uint32_t masked = get(RC1000_GPU_IRQ_PENDING) & ~get(RC1000_GPU_IRQ_ENABLE);
  return {fmt::format("the GPU {}, and has retired {} of {} commands", activity,
                      get(RC1000_GPU_RETIRED), get(RC1000_GPU_SUBMITTED)),
          fmt::format("the GPU's interrupt line {}{}", gpu_.interrupt_line().describe(),
                      masked != 0
                          ? fmt::format("; IRQ_PENDING has {:#x}, but IRQ_ENABLE does not", masked)
                          : "")};
}

}  // namespace rc1000::platform
