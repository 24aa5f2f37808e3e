// The models' parameters, as the settings give them. Each node draws its own faults.
#pragma once

#include "models/board/board.h"
#include "models/gpu/gpu.h"
#include "models/host/host.h"
#include "models/pci/bus.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {

host::Bridge::Params pci_bridge_params(const Settings& settings);
pci::Bus::Params bus_params(const Settings& settings);
pci::TargetTiming host_memory_timing(const Settings& settings);
host::Host::Params host_params(const Settings& settings);
board::Board::Params board_params(const Settings& settings, unsigned node = 0);
gpu::Gpu::Params gpu_params(const Settings& settings, unsigned node);

}  // namespace rc1000::platform
