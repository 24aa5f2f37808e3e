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

board::Board::Params board_params(const Settings& settings);

class Node : public sc_core::sc_module {
 public:
  host::Host host;
  pci::Bus bus;
  board::Board board;
  pci::ExpressLink link;
  std::unique_ptr<gpu::Kernel> gpu_kernel;
  gpu::Gpu gpu;

  Node(const sc_core::sc_module_name& name, const Settings& settings, Recorder& recorder);

 private:
  sc_core::sc_vector<sc_core::sc_signal<bool>> interrupts_;
};

}  // namespace rc1000::platform
