// Converts the settings into the models' parameters. Each device's injected faults are independent.
#pragma once

#include "models/board/board.h"
#include "models/gpu/gpu.h"
#include "models/host/host.h"
#include "models/pci/bus.h"
#include "models/pci/express_link.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {

// Returns "board", "board1", "board2" or "board3".
std::string name_of_card(unsigned card);

host::Bridge::Params pci_bridge_params(const Settings& settings);
pci::Bus::Params bus_params(const Settings& settings);
pci::TargetTiming host_memory_timing(const Settings& settings);
host::Host::Params host_params(const Settings& settings);
pci::ExpressLink::Params link_params(const Settings& settings);
pci::Function::Faults function_faults(const Settings& settings, std::string_view device,
                                      unsigned node);
pci::DmaFaults::Plan dma_faults(const Settings& settings, std::string_view device, unsigned node);
board::Board::Params board_params(const Settings& settings, unsigned node = 0, unsigned card = 0);
gpu::Gpu::Params gpu_params(const Settings& settings, unsigned node);

}  // namespace rc1000::platform
