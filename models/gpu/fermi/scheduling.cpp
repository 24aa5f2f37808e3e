// List scheduling of a basic block. A warp issues in order, so its loads must start early.
#include <algorithm>
#include <unordered_map>
#include <utility>

#include "models/gpu/fermi/card.h"
#include "models/gpu/fermi/machine_code.h"

namespace rc1000::fermi {
namespace {

using simt::Operation, simt::Role, simt::Space, simt::ValueId;

constexpr std::size_t kWindow = 48;
constexpr std::size_t kAccessWindow = 256;  // further apart than this, operations keep their order

Cycles expected_latency(const Operation& operation, const simt::Cost& cost) {
  if (cost.unit == simt::Unit::kNone || operation.results.empty()) return 0;
  if (!operation.accesses_memory()) return kArithmeticLatency;
  const Space space = operation.step.space;
  return space == Space::kGlobal || space == Space::kGeneric ? kDramLatency : kSharedLatency;
}

// Whether the two operations must keep their order because of their effects on memory.
bool conflict(const Operation& first, const Operation& second) {
  if (!first.has_effect() || !second.has_effect()) return false;
  if (!first.accesses_memory() || !second.accesses_memory()) return true;
  const simt::Step& a = first.step;
  const simt::Step& b = second.step;
  if (a.space != b.space && a.space != Space::kGeneric && b.space != Space::kGeneric) return false;
  if (a.is_volatile && b.is_volatile) return true;
  if (first.role == Role::kLoad && second.role == Role::kLoad) return false;
  return first.operands[0] != second.operands[0] || a.offset - b.offset < b.bytes ||
         b.offset - a.offset < a.bytes;
}

struct Node {
  std::vector<std::size_t> successors;
  std::vector<std::size_t> users;  // the successors that wait for its result
  std::size_t unscheduled_predecessors = 0;
  Cycles latency = 0;
  Cycles height = 0;  // the longest path to the block's end
  Cycles ready = 0;
};

std::vector<Node> dependences(const simt::Block& block, const std::vector<simt::Cost>& costs) {
  const std::vector<Operation>& operations = block.operations;
  std::vector<Node> nodes(operations.size());
  std::unordered_map<ValueId, std::size_t> writer;
  std::unordered_map<ValueId, std::vector<std::size_t>> readers;
  for (std::size_t i = 0; i < operations.size(); ++i) {
    const auto follow = [&](std::size_t earlier) {
      nodes[earlier].successors.push_back(i);
      ++nodes[i].unscheduled_predecessors;
    };
    for (const ValueId id : operations[i].operands) {
      if (!writer.contains(id)) continue;
      follow(writer[id]);
      nodes[writer[id]].users.push_back(i);
    }
    for (const ValueId id : operations[i].results) {
      if (writer.contains(id) && writer[id] != i) follow(writer[id]);
      std::ranges::for_each(std::exchange(readers[id], {}), follow);
      writer[id] = i;
    }
    for (const ValueId id : operations[i].operands) readers[id].push_back(i);
    for (std::size_t j = i - std::min(i, kAccessWindow); j < i && operations[i].has_effect(); ++j) {
      if (conflict(operations[j], operations[i])) follow(j);
    }
    nodes[i].latency = expected_latency(operations[i], costs[i]);
  }
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    for (const std::size_t user : node->users)
      node->height = std::max(node->height, nodes[user].height);
    node->height += node->latency;
  }
  return nodes;
}

// Counts the registers that are live, as operations are scheduled.
class Pressure {
 public:
  Pressure(const simt::Kernel& kernel, const simt::Block& block,
           const std::vector<simt::Cost>& costs, const std::vector<ValueId>& at_start,
           const std::vector<ValueId>& at_end)
      : kernel_(kernel) {
    for (std::size_t i = 0; i < costs.size(); ++i) {
      const Operation& operation = block.operations[i];
      for (const ValueId id : operation.operands) ++values_[id].uses;
      // A constant that is loaded for free needs no register.
      if (operation.role != Role::kLoad || costs[i].unit != simt::Unit::kNone) continue;
      for (const ValueId id : operation.results) values_[id].is_constant = true;
    }
    for (const ValueId id : at_end) ++values_[id].uses;
    for (const ValueId id : at_start) define(id);
  }

  void apply(const Operation& operation) {
    for (const ValueId id : operation.operands) {
      if (--values_[id].uses == 0) live_ -= std::exchange(values_[id].registers, 0);
    }
    for (const ValueId id : operation.results) define(id);
  }

  unsigned live() const { return live_; }
  unsigned peak() const { return peak_; }

 private:
  struct State {
    unsigned uses = 0;
    unsigned registers = 0;
    bool is_constant = false;
  };

  void define(ValueId id) {
    State& state = values_[id];
    const simt::Value& value = kernel_.values[id];
    if (state.uses == 0 || state.registers != 0 || state.is_constant || value.is_predicate) return;
    state.registers = value.is_wide ? 2 : 1;
    live_ += state.registers;
    peak_ = std::max(peak_, live_);
  }

  const simt::Kernel& kernel_;
  std::unordered_map<ValueId, State> values_;
  unsigned live_ = 0;
  unsigned peak_ = 0;
};

}  // namespace

Schedule schedule_block(const simt::Kernel& kernel, const simt::Block& block,
                        const std::vector<simt::Cost>& costs,
                        const std::vector<ValueId>& live_at_start,
                        const std::vector<ValueId>& live_at_end, unsigned pressure_limit) {
  std::vector<Node> nodes = dependences(block, costs);
  Pressure pressure(kernel, block, costs, live_at_start, live_at_end);
  Schedule schedule;
  std::vector<std::size_t> window;  // in the original order, so the first is always ready
  Cycles now = 0;
  for (std::size_t next = 0; schedule.order.size() < nodes.size();) {
    while (next < nodes.size() && window.size() < kWindow &&
           (window.empty() || next - window.front() < kAccessWindow))
      window.push_back(next++);
    const auto rank = [&](std::size_t i) {
      return std::pair(std::max(now, nodes[i].ready), -nodes[i].height);
    };
    auto best = window.begin();
    for (auto each = best; each != window.end(); ++each) {
      const Operation& operation = block.operations[*each];
      if (pressure.live() + 2 * operation.results.size() + 2 <= pressure_limit &&
          nodes[*each].unscheduled_predecessors == 0 && rank(*each) < rank(*best)) {
        best = each;
      }
    }
    const Node& node = nodes[*best];
    const bool is_free = costs[*best].unit == simt::Unit::kNone;
    const Cycles start = is_free ? node.ready : std::max(now, node.ready);
    if (!is_free) now = start + kWarpIssueInterval;
    for (const std::size_t i : node.successors) --nodes[i].unscheduled_predecessors;
    for (const std::size_t i : node.users)
      nodes[i].ready = std::max(nodes[i].ready, start + node.latency);
    pressure.apply(block.operations[*best]);
    schedule.order.push_back(*best);
    window.erase(best);
  }
  schedule.pressure = pressure.peak();
  return schedule;
}

}  // namespace rc1000::fermi
