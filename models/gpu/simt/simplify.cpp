// The simplifications that an assembler would also make, so they save both real and simulated time.
#include <numeric>
#include <unordered_map>

#include "models/gpu/simt/passes.h"

namespace rc1000::simt {
namespace {

void propagate_constants(Kernel& kernel) {
  std::vector<unsigned> definitions(kernel.values.size());
  for (const Block& block : kernel.blocks) {
    for (const Operation& operation : block.operations) {
      for (const ValueId result : operation.results) ++definitions[result];
    }
  }
  std::vector<ValueId> replacement(kernel.values.size());
  std::iota(replacement.begin(), replacement.end(), 0);
  for (Block& block : kernel.blocks) {
    for (Operation& operation : block.operations) {
      for (ValueId& operand : operation.operands) operand = replacement[operand];
      if (operation.results.size() != 1 || definitions[operation.results[0]] != 1) continue;
      const Value first = kernel.values[operation.operands.front()];
      const Value last = kernel.values[operation.operands.back()];
      if (operation.role == Role::kMove && first.kind != Value::Kind::kRegister) {
        replacement[operation.results[0]] = operation.operands[0];
      } else if (operation.role == Role::kAdd && first.kind == Value::Kind::kImmediate &&
                 last.kind == Value::Kind::kImmediate) {  // an address inside a variable
        replacement[operation.results[0]] = kernel.values.size();
        kernel.values.push_back(
            {.kind = Value::Kind::kImmediate, .bits = (first.bits + last.bits) & UINT32_MAX});
      }
    }
  }
}

// Rewrites `add a, b, 8; ld [a]` as `ld [b+8]`.
void fold_addresses(Block& block, const std::vector<Value>& values) {
  std::unordered_map<ValueId, std::size_t> defined_at;
  for (std::size_t i = 0; i < block.operations.size(); ++i) {
    Operation& access = block.operations[i];
    while (access.accesses_memory() && defined_at.contains(access.operands[0])) {
      const std::size_t at = defined_at[access.operands[0]];
      const Operation& sum = block.operations[at];
      if (sum.role != Role::kAdd) break;
      const std::size_t fixed = values[sum.operands[0]].kind == Value::Kind::kImmediate ? 0 : 1;
      const ValueId base = sum.operands[1 - fixed];
      if (values[sum.operands[fixed]].kind != Value::Kind::kImmediate ||
          (defined_at.contains(base) && defined_at[base] >= at)) {
        break;
      }
      access.operands[0] = base;
      access.step.offset += values[sum.operands[fixed]].bits;
    }
    for (const ValueId result : access.results) defined_at[result] = i;
  }
}

void remove_unused(Kernel& kernel) {
  std::vector<unsigned> uses(kernel.values.size());
  for (const Block& block : kernel.blocks) {
    if (block.end == Block::End::kBranch) ++uses[block.condition];
    for (const Operation& operation : block.operations) {
      for (const ValueId operand : operation.operands) ++uses[operand];
    }
  }
  for (auto block = kernel.blocks.rbegin(); block != kernel.blocks.rend(); ++block) {
    for (auto each = block->operations.rbegin(); each != block->operations.rend(); ++each) {
      // The compiler loads a whole vector even if only some of its elements are needed.
      for (std::size_t i = 0;
           each->role == Role::kLoad && each->results.size() > 1 && i < each->results.size(); ++i)
        each->step.unused_elements |= uses[each->results[i]] == 0 ? 1U << i : 0;
      if (each->has_effect() || uses[each->results[0]] != 0) continue;
      for (const ValueId operand : each->operands) --uses[operand];
      each->step.run = nullptr;
    }
    std::erase_if(block->operations,
                  [](const Operation& each) { return each.step.run == nullptr; });
  }
}

}  // namespace

void simplify(Kernel& kernel) {
  propagate_constants(kernel);
  for (Block& block : kernel.blocks) fold_addresses(block, kernel.values);
  remove_unused(kernel);
}

}  // namespace rc1000::simt
