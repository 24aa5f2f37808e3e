// The devices of one node: the FPGA and the GPU through their drivers, and the CPU.
#pragma once

#include "sw/fastaes/device.h"

namespace rc1000::fastaes {

// Opens one node's device. The FPGA is all of the node's cards (card_group.h), and opening it loads
// their design.
std::unique_ptr<Device> open_device(rc1000_node* node, Kind kind);

}  // namespace rc1000::fastaes
