// Part of each design file (a shared library with the Verilated RTL). Collects what the monitors of
// a bus design (rtl/bridges/rc1000_monitor.sv) report during one evaluation.
#pragma once

#include <rc1000/design.h>

#include <cstdint>

namespace rc1000::design_file {

// A design file's models never run concurrently.
inline bool has_bus_events = false;

// Passes the events to the environment in the order of their channels, and forgets them. Returns
// whether the simulator has found a violation.
bool deliver_bus_events(const rc1000_environment& environment, std::uint64_t time_ps);

}  // namespace rc1000::design_file
