// A cluster's network, elaborated from the settings: an interface and a link for each node, and one
// switch.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <systemc>

#include "models/network/interface.h"
#include "models/network/link.h"
#include "models/network/switch.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {

class Network : public sc_core::sc_module {
 public:
  struct Outage {
    Picoseconds since;
    std::string what;  // as in "node 3 has failed"
  };

  Network(const sc_core::sc_module_name& name, const Settings& settings, Recorder& recorder);

  network::Interface& interface_of(unsigned node) { return interfaces_[node]; }
  // Why the node is unreachable, or nullopt if it is reachable.
  std::optional<Outage> outage_of(unsigned node) const;

 private:
  std::deque<network::Interface> interfaces_;
  std::deque<network::Link> links_;
  network::Switch switch_;
};

}  // namespace rc1000::platform
