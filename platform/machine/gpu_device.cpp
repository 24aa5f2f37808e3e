#include "platform/machine/gpu_device.h"

#include <rc1000/regs/gpu.h>

#include "models/gpu/gpu_table.h"
#include "models/gpu/opencl_kernel.h"
#include "models/gpu/openssl_kernel.h"
#include "platform/machine/model_params.h"

namespace rc1000::platform {

namespace {

gpu::KernelTiming aes_timing(const Settings& settings) {
  return {.compute_units = settings.number("gpu.compute_units"),
          .lanes_per_unit = settings.number("gpu.lanes_per_unit"),
          .clock = settings.number("gpu.clock"),
          .cycles_per_block = settings.number("gpu.cycles_per_block"),
          .work_group = settings.number("gpu.work_group"),
          .items_to_fill = settings.number("gpu.items_to_fill")};
}

std::unique_ptr<gpu::AesCtrBackend> aes_backend(const Settings& settings) {
  if (is_fast(settings)) return std::make_unique<gpu::OpenSslKernel>();
  return std::make_unique<gpu::OpenClKernel>(settings.text("gpu.opencl_device"),
                                             settings.text("gpu.kernel"));
}

}  // namespace

gpu::KernelTable gpu_kernels_for(const Settings& settings) {
  return {{RC1000_GPU_AES_CTR,
           std::make_shared<gpu::AesCtrKernel>(aes_timing(settings), aes_backend(settings))}};
}

GpuDevice::GpuDevice(unsigned node, const Settings& settings, gpu::KernelTable kernels,
                     const Recorder& machine)
    : Device({node, "gpu", "the GPU", "gpu", false}, machine),
      kernels_(std::move(kernels)),
      gpu_("gpu", gpu_params(settings, node), kernels_, recorder()) {}

void GpuDevice::prepare() {
  for (const auto& [opcode, kernel] : kernels_) kernel->prepare();
}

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
