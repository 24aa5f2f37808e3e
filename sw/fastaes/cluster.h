// Every node's accelerator of one kind, as one device.
//
// For each chunk a program starts on every node that has a share. Node 0, the root, sends each its
// key, its counter and its share in turn, encrypts its own share in place, and takes the others
// back in turn. Only the start of those programs, the parameters and the timers do not cross the
// network.
#pragma once

#include "sw/fastaes/device.h"

namespace rc1000::fastaes {

// On a machine of one node, that is the node's own device. Times are those of the slowest node, and
// an error names its node.
std::unique_ptr<Device> open_on_every_node(rc1000_machine* machine, Kind kind);

}  // namespace rc1000::fastaes
