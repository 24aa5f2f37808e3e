// Reports a deadlock, a timeout or an endless loop, with the state of every thread and device.
#pragma once

#include <string>
#include <vector>

#include "platform/checker/callers.h"
#include "platform/machine/network.h"
#include "platform/machine/node.h"

namespace rc1000::platform {

// The devices that a driver has enabled, or the node's first device if there are none.
std::vector<Device*> devices_in_use(const Node& node);

class HangReporter {
 public:
  // `network` is null if there is one node.
  HangReporter(Callers& callers, const Nodes& nodes, const Network* network, Recorder& recorder)
      : callers_(callers), nodes_(nodes), network_(network), recorder_(recorder) {}

  void report(Rule rule, const std::string& message, const std::string& place, const Cause& cause);

  // The running thread's node, and a few others on which a driver has enabled a device.
  std::vector<const Node*> nodes_to_show() const;
  // Returns a line of text for every thread and network outage, and the state of the devices in
  // nodes_to_show().
  std::vector<std::string> state() const;

 private:
  Callers& callers_;
  const Nodes& nodes_;
  const Network* network_;
  Recorder& recorder_;
};

}  // namespace rc1000::platform
