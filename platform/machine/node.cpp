#include "platform/machine/node.h"

#include "base/error.h"
#include "models/gpu/opencl_kernel.h"
#include "models/gpu/openssl_kernel.h"
#include "platform/machine/model_params.h"

namespace rc1000::platform {
namespace {

constexpr unsigned kGpuSlot = 0;

}  // namespace

void configure(board::Board& board, const fpga::Design& design, const Cause& cause) {
  if (board.fpga.is_configuring()) throw Error(RC1000_E_BUSY, "another thread is loading a design");
  board.fpga.configure(design, cause);
}

std::unique_ptr<gpu::Kernel> gpu_kernel_for(const Settings& settings) {
  if (is_fast(settings)) return std::make_unique<gpu::OpenSslKernel>();
  return std::make_unique<gpu::OpenClKernel>(settings.text("gpu.opencl_device"),
                                             settings.text("gpu.kernel"));
}

Node::Node(const sc_core::sc_module_name& name, unsigned number, const Settings& settings,
           gpu::Kernel& kernel, Recorder& recorder)
    : sc_module(name),
      host("host", host_params(settings), recorder),
      bus("pci", bus_params(settings), recorder),
      board("board", board_params(settings, number), recorder),
      link("pcie", {settings.number("gpu.link_bandwidth"), settings.number("gpu.link_latency")},
           recorder),
      gpu("gpu", gpu_params(settings, number), kernel, recorder),
      interrupts_("interrupts", host.interrupts.size()) {
  bus.attach_host(host.pci.downstream, host.pci.upstream, host_memory_timing(settings));
  bus.attach(board.plx, kBoardSlot);
  link.attach_host(host.express.downstream, host.express.upstream, {});
  link.attach(gpu, kGpuSlot);

  host.interrupts.bind(interrupts_);
  board.plx.interrupt.bind(interrupts_[host::Host::pci_interrupt(kBoardSlot)]);
  gpu.interrupt.bind(interrupts_[host::Host::express_interrupt(kGpuSlot)]);
}

bool Node::is_busy() const {
  const board::DmaEngine& engine = board.plx.dma_engine();
  const auto moves_on = [&engine](unsigned channel) {
    return engine.makes_progress(channel) && !engine.is_in_a_ring(channel);
  };
  return moves_on(0) || moves_on(1) || !board.fpga.is_quiet() || board.arbiter().is_switching() ||
         board.plx.interrupt_line().is_late() || gpu.is_busy() || gpu.interrupt_line().is_late();
}

bool Node::has_a_served_ring() const {
  const board::DmaEngine& engine = board.plx.dma_engine();
  return (engine.is_in_a_ring(0) && engine.makes_progress(0)) ||
         (engine.is_in_a_ring(1) && engine.makes_progress(1));
}

}  // namespace rc1000::platform
