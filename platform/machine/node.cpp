#include "platform/machine/node.h"

#include "platform/machine/model_params.h"

namespace rc1000::platform {

Node::Node(const sc_core::sc_module_name& name, unsigned its_number, const DeviceParts& parts,
           Recorder& recorder)
    : sc_module(name),
      number(its_number),
      host("host", host_params(parts.settings), recorder),
      devices(number, parts, {host.pci, &host.express, host.interrupts}, recorder) {}

Nodes::Nodes(const DeviceParts& parts, Recorder& recorder) {
  while (size() < parts.settings.number("cluster.nodes")) {
    push_back(
        std::make_unique<Node>(fmt::format("node{}", size()).c_str(), size(), parts, recorder));
    for (const auto& device : back()->devices) devices.push_back(device.get());
  }
}

}  // namespace rc1000::platform
