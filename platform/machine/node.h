// The computers of a machine. Each is a host with a list of devices.
#pragma once

#include <memory>
#include <systemc>
#include <vector>

#include "models/host/host.h"
#include "platform/machine/device_list.h"

namespace rc1000::platform {

class Node : public sc_core::sc_module {
 public:
  const unsigned number;
  host::Host host;
  DeviceList devices;

  Node(const sc_core::sc_module_name& name, unsigned its_number, const DeviceParts& parts,
       Recorder& recorder);
};

// A list that destroys its newest item first. SystemC searches its tables from the newest entry
// when it removes a module, so the other order would take quadratic time.
template <typename Module>
struct ModuleList : std::vector<std::unique_ptr<Module>> {
  ModuleList() = default;
  ModuleList(const ModuleList&) = delete;
  ModuleList& operator=(const ModuleList&) = delete;
  ~ModuleList() {
    while (!this->empty()) this->pop_back();
  }
};

// All nodes of the machine. The setting cluster.nodes is their number.
struct Nodes : ModuleList<Node> {
  Nodes(const DeviceParts& parts, Recorder& recorder);

  // The devices of all nodes.
  std::vector<Device*> devices;
};

}  // namespace rc1000::platform
