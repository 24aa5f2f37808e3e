// Waits that come to nothing. Each says who waits for what, and how every party stands.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "platform/host_api/call.h"

namespace rc1000::platform {

struct Wait {
  std::function<std::string()> what;  // as in "an interrupt from the GPU"
  std::function<bool()> is_over;
  const sc_core::sc_event& changed;
  Picoseconds timeout = RC1000_FOREVER;

  Scheduler::Awaits kind = Scheduler::Awaits::kResource;
  bool ends_at_a_finding = false;  // one that is to fail a call of this thread
  bool may_time_out = false;       // or outlast all else in the machine; that is then no error
  const rc1000_device* device = nullptr;
  std::function<void()> at_standstill;  // may throw a better reason than a deadlock
};

// Returns whether the wait is over. Throws if it never can be, or if it times out and may not.
bool wait_for_it(Machine& machine, const Call& call, const Wait& wait);

// Flags `rule`, with the state of every thread and device.
void flag_hang(Machine& machine, Rule rule, const std::string& message, const std::string& place,
               const Cause& cause);

// Node `first`, and a few others on which a driver has enabled a device.
std::vector<rc1000_node*> nodes_of_interest(const Machine& machine, unsigned first);

// A line for every thread and outage, and those of these nodes' devices.
std::vector<std::string> state_of_parties(const Machine& machine, unsigned first);

}  // namespace rc1000::platform
