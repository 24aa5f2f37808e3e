// The passes that build a kernel, in the order in which they run. Each may throw Error.
#pragma once

#include <vector>

#include "models/gpu/simt/kernel.h"

namespace rc1000::simt {

// Translates an entry and the functions that it calls into one control-flow graph.
Kernel decode(const ptx::Module& module, const ptx::Function& entry);

// Removes unreachable blocks, joins straight-line ones, and sorts the rest.
//
// A warp always executes the earliest block for which one of its lanes waits. In this order a block
// follows its predecessors, a loop's blocks are contiguous, and its only back edge comes last. So
// lanes that diverge reconverge no later than at the branch's immediate post-dominator.
void order_blocks(Kernel& kernel);

// Propagates constants, folds them into addresses, and removes unused results.
void simplify(Kernel& kernel);

// For each block, the registers that may be read before they are next written.
struct Liveness {
  explicit Liveness(const Kernel& kernel);

  std::vector<std::vector<ValueId>> at_start;
  std::vector<std::vector<ValueId>> at_end;
};

// Gives each value a row. Registers that are never live together share one, which keeps a warp's
// state in the host's cache.
void allocate_rows(Kernel& kernel);

}  // namespace rc1000::simt
