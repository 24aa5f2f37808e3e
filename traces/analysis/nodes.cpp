#include "traces/analysis/nodes.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace rc1000::traces {
namespace {

// Returns the number that follows `prefix`: 3 for "node3.gpu" or for "network.link3".
std::optional<unsigned> number_after(std::string_view prefix, std::string_view component) {
  if (!component.starts_with(prefix)) return std::nullopt;
  component.remove_prefix(prefix.size());
  unsigned number = 0;
  const auto read = std::from_chars(component.data(), component.data() + component.size(), number);
  return read.ec == std::errc() ? std::optional(number) : std::nullopt;
}

// Finds the nodes of a cluster from the counters of their links, since every node has a link.
std::map<unsigned, NodeTotals> linked_nodes(const Trace& trace) {
  std::map<unsigned, NodeTotals> nodes;
  for (const CounterInfo& counter : trace.counters()) {
    if (const auto number = number_after("network.link", counter.component))
      nodes[*number].number = *number;
  }
  return nodes;
}

void add_links(const Trace& trace, std::map<unsigned, NodeTotals>& nodes) {
  for (const CounterInfo& counter : trace.counters()) {
    const auto number = number_after("network.link", counter.component);
    if (!number) continue;
    Statement sum =
        trace.database().query("SELECT sum(value) FROM samples WHERE counter = ?", counter.id);
    NodeTotals::Way& way =
        counter.name.starts_with("to_switch") ? nodes[*number].sent : nodes[*number].received;
    std::uint64_t& total = counter.name.ends_with("_busy")     ? way.busy
                           : counter.name.ends_with("_queued") ? way.queued
                                                               : way.bytes;
    total = sum.step() ? sum.number(0) : 0;
  }
}

Activity calls_of_root(const Trace& trace, const char* function) {
  Statement row = trace.database().query(
      "SELECT start_ps, ifnull(end_ps, ?), iif(end_ps IS NULL OR details ->> 'error' IS NOT NULL, "
      "0, bytes) "
      "FROM records WHERE name = ? AND " +
          trace.condition({{"node0.host"}, {"call"}}) + " ORDER BY start_ps",
      trace.end(), function);
  Activity calls;
  while (row.step()) {
    calls.coverage.add(row.number(0), row.number(1));
    calls.bytes += row.number(2);
  }
  return calls;
}

}  // namespace

Exchange exchange_of(const Trace& trace, const std::string& device) {
  Statement job = trace.database().query(
      "SELECT max(ifnull(details ->> 'nodes', 1)), sum(details ->> 'scatter_ps'), "
      "sum(details ->> 'gather_ps'), sum(bytes) "
      "FROM transactions WHERE kind = 'job' AND name = ?",
      device);
  if (job.step() && job.maybe(0)) {
    const std::uint64_t nodes = std::max<std::uint64_t>(1, job.number(0));
    const std::uint64_t bytes = job.number(3) - job.number(3) / nodes;
    return {nodes, {{job.number(1)}, bytes}, {{job.number(2)}, bytes}};
  }
  Exchange exchange{1, calls_of_root(trace, "rc1000_send"), calls_of_root(trace, "rc1000_receive")};
  if (exchange.scatter.coverage.time + exchange.gather.coverage.time > 0)
    exchange.nodes = nodes_in(trace);
  return exchange;
}

std::size_t nodes_in(const Trace& trace) {
  return std::max<std::size_t>(1, linked_nodes(trace).size());
}

std::vector<NodeTotals> totals_of_nodes(const Trace& trace) {
  std::map<unsigned, NodeTotals> nodes = linked_nodes(trace);
  if (nodes.empty()) return {};
  add_links(trace, nodes);
  std::map<unsigned, Work> work;
  survey_work(trace, {}, [&work](std::string_view component) -> Work& {
    return work[number_after("node", component).value_or(0)];
  });

  std::vector<NodeTotals> all;
  for (auto& [number, node] : nodes) {
    const Work& own = work[number];
    node.bytes = own.upload.bytes;
    node.repeated_bytes = own.upload.repeated + own.processing.repeated + own.download.repeated;
    node.upload = own.upload.coverage.time;
    node.processing = own.processing.coverage.time;
    node.download = own.download.coverage.time;
    all.push_back(node);
  }
  return all;
}

}  // namespace rc1000::traces
