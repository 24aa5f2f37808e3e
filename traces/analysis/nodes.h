// The totals of each node of a cluster and of its link, computed from the trace.
#pragma once

#include <vector>

#include "traces/analysis/work.h"

namespace rc1000::traces {

struct NodeTotals {
  struct Way {
    std::uint64_t bytes = 0;  // of messages
    Picoseconds busy = 0;
    Picoseconds queued = 0;  // while frames waited for the link
  };

  unsigned number = 0;
  // Of its accelerators together.
  std::uint64_t bytes = 0;
  std::uint64_t repeated_bytes = 0;  // in all phases
  Picoseconds upload = 0;
  Picoseconds processing = 0;
  Picoseconds download = 0;

  Way sent;
  Way received;
};

// Over the whole run. Empty unless it has had several nodes.
std::vector<NodeTotals> totals_of_nodes(const Trace& trace);

// The root's part in a device's job on a cluster.
struct Exchange {
  std::uint64_t nodes = 1;
  Activity scatter;
  Activity gather;
};

// A job that has failed, or a user's program, has no job record. The root's message calls are used.
Exchange exchange_of(const Trace& trace, const std::string& device);

std::size_t nodes_in(const Trace& trace);

}  // namespace rc1000::traces
