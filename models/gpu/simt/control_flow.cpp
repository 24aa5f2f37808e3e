// Orders a kernel's blocks: a topological order of the strongly connected components, applied again
// inside each loop. This is Bourdoncle's weak topological order.
#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "models/gpu/simt/passes.h"

namespace rc1000::simt {
namespace {

constexpr unsigned kMaxLoopDepth = 64;

template <typename Change>
void change_successors(Block& block, Change change) {
  if (block.end == Block::End::kExit || block.end == Block::End::kTrap) return;
  block.next = change(block.next);
  if (block.end == Block::End::kBranch) block.taken = change(block.taken);
}

// The members that `root` reaches, each before its successors except along a back edge.
std::vector<BlockId> reverse_postorder(const std::vector<Block>& blocks, BlockId root,
                                       std::set<BlockId> unvisited) {
  std::vector<BlockId> order;
  std::vector<BlockId> path{root};
  unvisited.erase(root);
  while (!path.empty()) {
    const std::vector<BlockId> successors = blocks[path.back()].successors();
    const auto next = std::find_if(successors.rbegin(), successors.rend(),
                                   [&](BlockId id) { return unvisited.erase(id) != 0; });
    if (next != successors.rend()) {
      path.push_back(*next);
    } else {
      order.push_back(path.back());
      path.pop_back();
    }
  }
  std::ranges::reverse(order);
  return order;
}

std::vector<BlockId> reachable_blocks(const std::vector<Block>& blocks) {
  std::set<BlockId> all;
  for (BlockId id = 0; id < blocks.size(); ++id) all.insert(all.end(), id);
  return reverse_postorder(blocks, 0, std::move(all));
}

void skip_empty_blocks(std::vector<Block>& blocks) {
  constexpr unsigned kMaxJumps = 64;  // an empty loop has no end
  for (Block& block : blocks) {
    change_successors(block, [&blocks](BlockId id) {
      for (unsigned jumps = 0; jumps < kMaxJumps; ++jumps) {
        if (blocks[id].end != Block::End::kJump || !blocks[id].operations.empty()) break;
        id = blocks[id].next;
      }
      return id;
    });
  }
}

void join_straight_lines(std::vector<Block>& blocks) {
  const std::vector<BlockId> reachable = reachable_blocks(blocks);
  std::vector<unsigned> predecessors(blocks.size());
  for (const BlockId id : reachable) {
    for (const BlockId successor : blocks[id].successors()) ++predecessors[successor];
  }
  for (const BlockId id : reachable) {
    Block& block = blocks[id];
    while (block.end == Block::End::kJump && block.next != id && block.next != 0 &&
           predecessors[block.next] == 1 && blocks[block.next].end != Block::End::kBarrier) {
      Block next = std::exchange(blocks[block.next], {});
      std::ranges::move(next.operations, std::back_inserter(block.operations));
      next.operations = std::move(block.operations);
      block = std::move(next);
    }
  }
}

class BlockSorter {
 public:
  explicit BlockSorter(std::vector<Block>& blocks) : blocks_(blocks) {}

  // Appends `head`, then the other members. Edges to the head are ignored.
  void sort(BlockId head, std::set<BlockId> members, unsigned depth) {
    if (depth > kMaxLoopDepth)
      throw Error(RC1000_E_UNSUPPORTED, "loops are nested more than {} deep", kMaxLoopDepth);
    const std::vector<BlockId> visited = reverse_postorder(blocks_, head, members);
    std::map<BlockId, std::vector<BlockId>> predecessors;
    for (const BlockId id : visited) {
      for (const BlockId successor : blocks_[id].successors())
        predecessors[successor].push_back(id);
    }
    order_.push_back(head);
    members.erase(head);
    // Kosaraju's algorithm: a component is what reaches its first block and is not yet placed.
    for (const BlockId first : visited) {
      if (members.erase(first) == 0) continue;
      std::vector<BlockId> component{first};
      for (std::size_t i = 0; i < component.size(); ++i) {
        for (const BlockId id : predecessors[component[i]]) {
          if (members.erase(id) != 0) component.push_back(id);
        }
      }
      if (component.size() == 1) {
        order_.push_back(first);
      } else {
        sort(first, with_one_latch(first, component), depth + 1);
      }
    }
  }

  const std::vector<BlockId>& order() const { return order_; }

 private:
  // All lanes finish an iteration in the latch, before any starts the next.
  std::set<BlockId> with_one_latch(BlockId head, const std::vector<BlockId>& loop) {
    const BlockId latch = blocks_.size();
    blocks_.push_back({.end = Block::End::kJump, .next = head, .location = blocks_[head].location});
    for (const BlockId id : loop)
      change_successors(blocks_[id], [&](BlockId next) { return next == head ? latch : next; });
    std::set<BlockId> members(loop.begin(), loop.end());
    members.insert(latch);
    return members;
  }

  std::vector<Block>& blocks_;
  std::vector<BlockId> order_;
};

}  // namespace

void order_blocks(Kernel& kernel) {
  skip_empty_blocks(kernel.blocks);
  join_straight_lines(kernel.blocks);
  const std::vector<BlockId> reachable = reachable_blocks(kernel.blocks);
  BlockSorter sorter(kernel.blocks);
  sorter.sort(0, {reachable.begin(), reachable.end()}, 0);

  std::vector<BlockId> numbers(kernel.blocks.size());
  std::vector<Block> sorted;
  for (const BlockId id : sorter.order()) {
    numbers[id] = sorted.size();
    sorted.push_back(std::move(kernel.blocks[id]));
  }
  for (Block& block : sorted)
    change_successors(block, [&numbers](BlockId id) { return numbers[id]; });
  kernel.blocks = std::move(sorted);
}

}  // namespace rc1000::simt
