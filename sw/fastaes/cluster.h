// Presents the accelerators of one kind on all nodes of a simulated cluster as one Device.
//
// Each chunk (the data of one crypt() call) is divided into a share for each node, and a worker
// thread starts on every other node that has a share. Node 0, the root, sends each worker the
// cipher key, a counter and its share. The root then encrypts its own share in place, and receives
// the other shares in order. Everything crosses the simulated network, except for starting the
// workers and accessing parameters and timers.
#pragma once

#include "sw/fastaes/device.h"

namespace rc1000::fastaes {

// With only one node, returns that node's device. Otherwise the reported times are those of the
// slowest node, and an error message names its node.
std::unique_ptr<Device> open_on_every_node(rc1000_machine* machine, Kind kind);

}  // namespace rc1000::fastaes
