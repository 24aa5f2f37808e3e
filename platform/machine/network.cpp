#include "platform/machine/network.h"

#include <fmt/core.h>

#include "platform/machine/faults.h"

namespace rc1000::platform {

Network::Network(const sc_core::sc_module_name& name, const Settings& settings, Recorder& recorder)
    : sc_module(name),
      switch_("switch", settings.number("cluster.nodes"),
              settings.number("network.switch_latency")) {
  const network::Framing framing{settings.number("network.frame_payload"),
                                 settings.number("network.frame_overhead")};
  for (unsigned node = 0; node < switch_.inputs.size(); ++node) {
    network::Interface& port = interfaces_.emplace_back(
        fmt::format("interface{}", node).c_str(),
        network::Interface::Params{framing,
                                   device_fault(settings, "fault.node_failure", "network", node)},
        recorder);
    network::Link& link = links_.emplace_back(
        fmt::format("link{}", node).c_str(),
        network::Link::Params{settings.number("network.bandwidth"),
                              settings.number("network.latency"), framing,
                              device_fault(settings, "fault.link_failure", "network", node)},
        recorder);
    port.out.bind(link.from_node);
    link.to_switch.bind(switch_.inputs[node]);
    switch_.outputs[node].bind(link.from_switch);
    link.to_node.bind(port.in);
  }
}

std::optional<Network::Outage> Network::outage_of(unsigned node) const {
  if (const auto since = interfaces_[node].failed_at()) {
    return Outage{*since, fmt::format("node {} has failed", node)};
  }
  if (const auto since = links_[node].failed_at()) {
    return Outage{*since,
                  fmt::format("link {0}, between node {0} and the switch, has failed", node)};
  }
  return std::nullopt;
}

}  // namespace rc1000::platform
