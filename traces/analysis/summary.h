// The phases, bottlenecks and totals of a run, computed from its trace. docs/traces.md describes
// the method. A lane is one of the parallel copies of the datapath in the FPGA, and a component is
// a part of the machine, named by a dotted path.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "traces/analysis/io.h"
#include "traces/analysis/kernels.h"
#include "traces/analysis/nodes.h"
#include "traces/store/trace.h"

namespace rc1000::traces {

// A resource, and the time for which some work kept it busy. The work cannot finish in less time,
// so its bytes divided by that time are an upper bound (`ceiling`) on its rate.
struct Limit {
  std::string resource;
  Picoseconds busy = 0;
  double ceiling = 0;  // Mib/s
};

struct Phase {
  std::string name;  // scatter, upload, processing, download, gather, or driver for all other time
  Picoseconds time = 0;
  std::uint64_t bytes = 0;
  std::vector<Limit> limits;  // the bottleneck first
  // Bytes that were repeated in retries. The times include them, but `bytes` does not.
  std::uint64_t repeated_bytes = 0;
};

struct Resource {
  std::string component;
  std::string title;
  Picoseconds busy = 0;
  std::vector<std::pair<std::string, Picoseconds>> stalls;
};

struct LaneTotals {
  std::string component;
  std::uint64_t blocks = 0;
  Picoseconds running = 0;
  Picoseconds core_busy = 0;
  Picoseconds bank_busy = 0;
  std::uint64_t starved_cycles = 0;
  std::uint64_t blocked_cycles = 0;
  std::uint64_t semaphore_wait_cycles = 0;
  std::optional<Picoseconds> first_stall;
};

struct DeviceSummary {
  std::string name;  // as in Device, or `cards` for all cards together
  std::string title;
  std::string model;
  Window span;  // the time of its job, or else the time for which it was in use
  std::uint64_t bytes = 0;
  // If false, some bytes were never returned, so there is no rate or ceiling.
  bool complete = false;
  std::vector<Phase> phases;
  std::vector<Limit> limits;  // of the whole job, the bottleneck first
  std::vector<Resource> resources;
  std::vector<LaneTotals> lanes;
  // The number of nodes that shared the job. The phases, resources and lanes are those of node 0.
  std::uint64_t nodes = 1;
  DeviceKind kind = DeviceKind::kCard;
  std::string component;  // empty for all cards together
};

struct Summary {
  // finished, failed, interrupted, or unclosed if the program crashed or is still running.
  std::string state;
  std::uint64_t transactions = 0;
  std::vector<DeviceSummary> devices;  // the devices that did any work
  std::vector<NodeTotals> nodes;
  std::vector<Transaction> diagnostics;
  std::vector<Transaction> unfinished_calls;
  std::optional<DeviceSummary> cards;  // all cards together, if several did work
  std::vector<DeviceIo> io;
  std::vector<CallTotals> calls;
  std::vector<KernelTotals> kernels;
};

Summary summarise(const Trace& trace);

// The cards together, or the only card that did work, or null.
const DeviceSummary* all_cards(const Summary& summary);

// The share of the device's span for which its bottleneck was busy, or 0 if it has none. For a bus
// or a link this counts all traffic, whereas the limit counts only DMA.
double bottleneck_utilisation(const DeviceSummary& device);

// part / whole, at most 1; 0 if `whole` is 0.
double share_of(Picoseconds part, Picoseconds whole);

}  // namespace rc1000::traces
