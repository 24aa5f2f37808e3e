#include "platform/machine/gpu_device.h"

#include <rc1000/regs/gpu.h>

#include "base/process.h"
#include "models/gpu/gpu_table.h"
#include "models/gpu/memory_kernel.h"
#include "models/gpu/opencl_kernel.h"
#include "models/gpu/openssl_kernel.h"
#include "models/gpu/program_kernel.h"
#include "platform/compiler/compiler.h"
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

std::unique_ptr<gpu::ExecutedAes> executed_aes(const Settings& settings) {
  if (settings.text("gpu.timing") != "executed") return nullptr;
  return std::make_unique<gpu::ExecutedAes>(
      gpu_card(settings), settings.text("gpu.kernel"), settings.number("gpu.work_group"),
      [](const char* name, const char* text, const std::string& option) {
        return build_opencl({name, text, {option}});
      });
}

gpu::KernelTable with_program_kernel(gpu::KernelTable kernels, const Settings& settings,
                                     Recorder& recorder) {
  kernels[RC1000_GPU_LAUNCH] = std::make_shared<gpu::ProgramKernel>(
      gpu::ProgramKernel::Params{gpu_card(settings), settings.number("gpu.instruction_limit"),
                                 usable_cores()},
      recorder);
  return kernels;
}

}  // namespace

fermi::Card gpu_card(const Settings& settings) {
  const auto count = [&settings](const char* key) {
    return static_cast<unsigned>(settings.number(key));
  };
  return {.multiprocessors = count("gpu.compute_units"),
          .lanes = count("gpu.lanes_per_unit"),
          .double_lanes = count("gpu.double_lanes"),
          .clock = settings.number("gpu.clock"),
          .memory_bandwidth = settings.number("gpu.memory_bandwidth"),
          .memory_channels = count("gpu.memory_channels"),
          .l2_bytes = settings.number("gpu.l2_cache")};
}

gpu::KernelTable gpu_kernels_for(const Settings& settings) {
  return {{RC1000_GPU_AES_CTR,
           std::make_shared<gpu::AesCtrKernel>(aes_timing(settings), aes_backend(settings),
                                               executed_aes(settings))},
          {RC1000_GPU_MOVE, std::make_shared<gpu::MemoryKernel>(gpu_card(settings), false)},
          {RC1000_GPU_FILL, std::make_shared<gpu::MemoryKernel>(gpu_card(settings), true)}};
}

GpuDevice::GpuDevice(unsigned node, const Settings& settings, gpu::KernelTable kernels,
                     const Recorder& machine)
    : Device({node, "gpu", "the GPU", "gpu", false}, machine),
      kernels_(with_program_kernel(std::move(kernels), settings, recorder())),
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
  std::vector<std::string> lines = {
      fmt::format("the GPU {}, and has retired {} of {} commands", activity,
                  get(RC1000_GPU_RETIRED), get(RC1000_GPU_SUBMITTED)),
      fmt::format("the GPU's interrupt line {}{}", gpu_.interrupt_line().describe(),
                  masked != 0
                      ? fmt::format("; IRQ_PENDING has {:#x}, but IRQ_ENABLE does not", masked)
                      : "")};
  for (const std::uint32_t bit : {RC1000_GPU_IRQ_DONE, RC1000_GPU_IRQ_FAULT}) {
    if ((masked & bit) != 0)
      lines.push_back(gpu_.register_file().last_change(RC1000_GPU_IRQ_ENABLE, bit));
  }
  return lines;
}

}  // namespace rc1000::platform
