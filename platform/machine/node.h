// One computer, elaborated from the settings: a host, the RC1000 on its PCI bus and the GPU on its
// PCIe link.
#pragma once

#include <memory>
#include <systemc>

#include "models/board/board.h"
#include "models/gpu/gpu.h"
#include "models/host/host.h"
#include "models/pci/bus.h"
#include "models/pci/express_link.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {

inline constexpr unsigned kBoardSlot = 4;

// Loads a design into the FPGA, from an SC_THREAD. Throws an Error if another thread is doing so.
void configure(board::Board& board, const fpga::Design& design, const Cause& cause = {});

// It keeps nothing between launches, so one serves every node.
std::unique_ptr<gpu::Kernel> gpu_kernel_for(const Settings& settings);

class Node : public sc_core::sc_module {
 public:
  host::Host host;
  pci::Bus bus;
  board::Board board;
  pci::ExpressLink link;
  gpu::Gpu gpu;

  Node(const sc_core::sc_module_name& name, unsigned number, const Settings& settings,
       gpu::Kernel& kernel, Recorder& recorder);

  // Whether any device is doing something that will come to an end.
  bool is_busy() const;
  // Whether a DMA channel goes round a ring of descriptors, and gets its bytes.
  bool has_a_served_ring() const;

 private:
  sc_core::sc_vector<sc_core::sc_signal<bool>> interrupts_;
};

}  // namespace rc1000::platform
