// The totals of each node of a cluster and of its link, computed from the trace.
#pragma once

#include <vector>

#include "traces/analysis/work.h"

namespace rc1000::traces {

struct NodeTotals {
  // One direction of the node's link.
  struct Way {
    std::uint64_t bytes = 0;  // of messages
    Picoseconds busy = 0;
    Picoseconds queued = 0;  // while frames waited for the link
  };

  unsigned number = 0;
  // The next five members are totals over the node's accelerators.
  std::uint64_t bytes = 0;
  std::uint64_t repeated_bytes = 0;  // in all phases
  Picoseconds upload = 0;
  Picoseconds processing = 0;
  Picoseconds download = 0;

  Way sent;
  Way received;
};

// Returns the totals over the whole run. Empty if the run had only one node.
std::vector<NodeTotals> totals_of_nodes(const Trace& trace);

// The time and bytes for which the root (node 0) scattered and gathered the data of a device's job
// on a cluster.
struct Exchange {
  std::uint64_t nodes = 1;
  Activity scatter;
  Activity gather;
};

// Uses the job's record. A failed job or a user's program has no such record, and then the root's
// calls of rc1000_send() and rc1000_receive() are used.
Exchange exchange_of(const Trace& trace, const std::string& device);

std::size_t nodes_in(const Trace& trace);

}  // namespace rc1000::traces
