// Liveness analysis, and linear-scan allocation of rows.
#include <algorithm>
#include <queue>

#include "base/error.h"
#include "models/gpu/simt/passes.h"

namespace rc1000::simt {
namespace {

constexpr std::size_t kMaxLivePairs = 30'000'000;  // of a register and a block
constexpr std::uint32_t kMaxRows = 1 << 14;

// The positions in the kernel at which a value is live. An operation reads at an even position, and
// writes at the next.
struct LiveRange {
  std::size_t first = SIZE_MAX;
  std::size_t last = 0;

  void include(std::size_t position) {
    first = std::min(first, position);
    last = std::max(last, position);
  }
};

std::vector<LiveRange> live_ranges(const Kernel& kernel, const Liveness& liveness) {
  std::vector<LiveRange> ranges(kernel.values.size());
  std::size_t position = 0;
  for (BlockId id = 0; id < kernel.blocks.size(); ++id) {
    const Block& block = kernel.blocks[id];
    for (const ValueId value : liveness.at_start[id]) ranges[value].include(position);
    for (const Operation& operation : block.operations) {
      for (const ValueId value : operation.operands) ranges[value].include(position);
      for (const ValueId value : operation.results) ranges[value].include(position + 1);
      position += 2;
    }
    if (block.end == Block::End::kBranch) ranges[block.condition].include(position);
    for (const ValueId value : liveness.at_end[id]) ranges[value].include(position);
    position += 2;
  }
  return ranges;
}

void scan_ranges(Kernel& kernel, const std::vector<LiveRange>& ranges, bool is_wide) {
  std::uint32_t& rows = kernel.rows[is_wide ? 1 : 0];
  std::vector<ValueId> registers;
  for (ValueId id = 0; id < kernel.values.size(); ++id) {
    Value& value = kernel.values[id];
    if (value.is_wide != is_wide || ranges[id].first == SIZE_MAX) continue;
    if (value.kind == Value::Kind::kRegister) {
      registers.push_back(id);
    } else {
      value.row = rows++;
      kernel.constants.push_back(id);
    }
  }
  std::ranges::stable_sort(registers, {}, [&ranges](ValueId id) { return ranges[id].first; });

  using Occupied = std::pair<std::size_t, std::uint32_t>;  // its last position, and the row
  std::priority_queue<Occupied, std::vector<Occupied>, std::greater<>> occupied;
  std::vector<std::uint32_t> vacant;
  for (const ValueId id : registers) {
    for (; !occupied.empty() && occupied.top().first < ranges[id].first; occupied.pop())
      vacant.push_back(occupied.top().second);
    if (vacant.empty()) vacant.push_back(rows++);
    kernel.values[id].row = vacant.back();
    occupied.emplace(ranges[id].last, vacant.back());
    vacant.pop_back();
  }
  if (rows > kMaxRows) {
    throw Error(RC1000_E_UNSUPPORTED, "kernel {} has more than {} constants and live values",
                kernel.name, kMaxRows);
  }
}

}  // namespace

// Follows each register back from its uses to its definitions.
Liveness::Liveness(const Kernel& kernel)
    : at_start(kernel.blocks.size()), at_end(kernel.blocks.size()) {
  std::vector<std::vector<BlockId>> predecessors(kernel.blocks.size());
  std::vector<std::vector<BlockId>> readers(kernel.values.size());
  std::vector<std::vector<BlockId>> writers(kernel.values.size());
  for (BlockId id = 0; id < kernel.blocks.size(); ++id) {
    const Block& block = kernel.blocks[id];
    const auto read = [&](ValueId value) {
      const bool is_written = !writers[value].empty() && writers[value].back() == id;
      if (!is_written && kernel.values[value].kind == Value::Kind::kRegister)
        readers[value].push_back(id);
    };
    for (const Operation& operation : block.operations) {
      std::ranges::for_each(operation.operands, read);
      for (const ValueId value : operation.results) writers[value].push_back(id);
    }
    if (block.end == Block::End::kBranch) read(block.condition);
    for (const BlockId successor : block.successors()) predecessors[successor].push_back(id);
  }

  std::size_t pairs = 0;
  for (ValueId value = 0; value < kernel.values.size(); ++value) {
    const auto add = [&](std::vector<ValueId>& live) {
      if (!live.empty() && live.back() == value) return false;
      if (++pairs > kMaxLivePairs)
        throw Error(RC1000_E_UNSUPPORTED, "kernel {} has too many live values", kernel.name);
      live.push_back(value);
      return true;
    };
    for (std::vector<BlockId>& pending = readers[value]; !pending.empty();) {
      const BlockId id = pending.back();
      pending.pop_back();
      if (!add(at_start[id])) continue;
      for (const BlockId before : predecessors[id]) {
        if (add(at_end[before]) && !std::ranges::binary_search(writers[value], before))
          pending.push_back(before);
      }
    }
  }
}

void allocate_rows(Kernel& kernel) {
  const Liveness liveness(kernel);
  kernel.uninitialised = liveness.at_start.front();
  const std::vector<LiveRange> ranges = live_ranges(kernel, liveness);
  scan_ranges(kernel, ranges, false);
  scan_ranges(kernel, ranges, true);

  const auto row_of = [&kernel](ValueId id) { return kernel.values[id].row; };
  for (Block& block : kernel.blocks) {
    for (Operation& operation : block.operations) {
      std::ranges::transform(operation.results, operation.step.results.begin(), row_of);
      std::ranges::transform(operation.operands, operation.step.operands.begin(), row_of);
      block.steps.push_back(operation.step);
    }
  }
}

}  // namespace rc1000::simt
