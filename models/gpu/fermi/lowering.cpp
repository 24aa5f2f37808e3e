// Gives each operation the cost that it would have after instruction selection and predication.
#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "models/gpu/fermi/machine_code.h"
#include "models/gpu/simt/passes.h"

namespace rc1000::fermi {
namespace {

using simt::Block, simt::BlockId, simt::Cost, simt::Operation, simt::Role, simt::Unit, simt::Value,
    simt::ValueId;

constexpr unsigned kMaxPredicated = 7;
constexpr unsigned kReservedRegisters = 2;
// The scheduler may use this many registers in any kernel, which still allows full occupancy.
constexpr unsigned kFreePressure = 18;
constexpr unsigned kPressureForScheduling = 4;

class Lowering {
 public:
  explicit Lowering(const simt::Kernel& kernel)
      : kernel_(kernel),
        liveness_(kernel),
        uses_(kernel.values.size()),
        predecessors_(kernel.blocks.size()) {
    for (BlockId id = 0; id < kernel.blocks.size(); ++id) {
      const Block& block = kernel.blocks[id];
      for (const Operation& operation : block.operations) {
        for (const ValueId operand : operation.operands) ++uses_[operand];
      }
      if (block.end == Block::End::kBranch) ++uses_[block.condition];
      for (const BlockId successor : block.successors()) ++predecessors_[successor];
      for (const ValueId value : liveness_.at_start[id])
        lasting_slots_.try_emplace(value, lasting_slots_.size());
    }
    for (const ValueId id : kernel.constants) {
      const Value& value = kernel.values[id];
      if (value.kind == Value::Kind::kSpecial && value.bits < simt::kGroupSize) {
        ids_.push_back(id);
        lasting_slots_.try_emplace(id, lasting_slots_.size());
      }
    }
    for (const Block& block : kernel.blocks) costs_.push_back(select(block));
  }

  MachineCode lower(unsigned register_limit) {
    const unsigned available = register_limit - kReservedRegisters;
    unsigned needed = 0;
    for (BlockId id = 0; id < kernel_.blocks.size(); ++id)
      needed = std::max(needed, schedule(id, 0).pressure);
    const unsigned allowed =
        std::min(available, std::max(kFreePressure, needed + kPressureForScheduling));
    for (BlockId id = 0; id < kernel_.blocks.size(); ++id) {
      Schedule scheduled = schedule(id, allowed);
      if (scheduled.pressure > std::max(allowed, needed)) scheduled = schedule(id, 0);
      const unsigned spilled = scheduled.pressure - std::min(scheduled.pressure, available);
      code_.registers =
          std::max(code_.registers, scheduled.pressure - spilled + kReservedRegisters);
      code_.spilled_registers = std::max(code_.spilled_registers, spilled);
      code_.blocks.push_back(lower_block(id, scheduled.order, spilled));
    }
    return std::move(code_);
  }

 private:
  bool is_register(ValueId id) const { return kernel_.values[id].kind == Value::Kind::kRegister; }

  // Whether one machine instruction can do the work of both operations.
  bool fuses(const Operation& first, const Operation& second) const {
    if (first.results.size() != 1 || second.results.size() != 1 || uses_[first.results[0]] != 1)
      return false;
    if (first.role == Role::kShift && !is_register(first.operands[1]))
      return second.role == Role::kAdd ||
             (second.role == Role::kMask && !is_register(second.operands[1]));
    // A comparison can combine its result with another predicate.
    return kernel_.values[first.results[0]].is_predicate &&
           kernel_.values[second.results[0]].is_predicate;
  }

  std::vector<Cost> select(const Block& block) const {
    std::vector<Cost> costs;
    std::unordered_map<ValueId, std::size_t> unfused;  // by their result
    for (const Operation& operation : block.operations) {
      Cost& cost = costs.emplace_back(operation.cost);
      const auto kind = operation.operands.empty() ? Value::Kind::kRegister
                                                   : kernel_.values[operation.operands[0]].kind;
      // An instruction can take a constant at a fixed address as an operand.
      if (operation.role == Role::kLoad && operation.step.space == simt::Space::kConstant &&
          kind != Value::Kind::kRegister && kind != Value::Kind::kSpecial) {
        cost = {};
      }
      if (cost.unit == Unit::kNone) continue;
      const auto operand = std::ranges::find_if(operation.operands, [&](ValueId id) {
        return unfused.contains(id) && fuses(block.operations[unfused[id]], operation);
      });
      if (operand != operation.operands.end()) {
        cost = std::exchange(costs[unfused[*operand]], {});
      } else if (!operation.results.empty()) {
        unfused[operation.results[0]] = costs.size() - 1;
      }
    }
    return costs;
  }

  Schedule schedule(BlockId id, unsigned pressure_limit) const {
    return schedule_block(kernel_, kernel_.blocks[id], costs_[id], liveness_.at_start[id],
                          liveness_.at_end[id], pressure_limit);
  }

  unsigned size_of(BlockId id) const {
    unsigned size = 0;
    for (const Cost& cost : costs_[id])
      size += cost.unit == Unit::kNone ? 0 : cost.count + cost.extra;
    return size;
  }

  bool can_predicate(BlockId id) const {
    return predecessors_[id] == 1 && kernel_.blocks[id].end == Block::End::kJump &&
           size_of(id) <= kMaxPredicated;
  }

  // Returns whether the branch is replaced by predication.
  bool predicate(const Block& block, MachineBlock& lowered) const {
    const BlockId after_taken =
        can_predicate(block.taken) ? kernel_.blocks[block.taken].next : block.taken;
    const BlockId after_next =
        can_predicate(block.next) ? kernel_.blocks[block.next].next : block.next;
    if (after_taken != after_next) return false;
    if (after_taken != block.taken) lowered.predicated_if_taken = size_of(block.taken);
    if (after_next != block.next) lowered.predicated_if_not_taken = size_of(block.next);
    return true;
  }

  std::uint32_t line_of(const simt::Location& location) {
    const auto [place, is_new] = line_numbers_.try_emplace(location, code_.lines.size());
    if (is_new) code_.lines.push_back(location);
    return place->second;
  }

  // Values that live within one block reuse the slots after those of all others.
  std::uint32_t slot_of(ValueId id) {
    const auto lasting = lasting_slots_.find(id);
    const std::uint32_t slot =
        lasting != lasting_slots_.end()
            ? lasting->second
            : block_slots_.try_emplace(id, lasting_slots_.size() + block_slots_.size())
                  .first->second;
    code_.slots = std::max(code_.slots, slot + 1);
    return slot;
  }

  Instruction instruction_for(const Operation& operation, const Cost& cost) {
    Instruction instruction{
        .cost = cost, .role = operation.role, .line = line_of(operation.step.location)};
    for (const ValueId id : operation.operands) {
      if (is_register(id) || lasting_slots_.contains(id))
        instruction.sources[instruction.source_count++] = slot_of(id);
    }
    for (const ValueId id : operation.results)
      instruction.results[instruction.result_count++] = slot_of(id);
    return instruction;
  }

  MachineBlock lower_block(BlockId id, const std::vector<std::size_t>& order, unsigned spilled) {
    const Block& block = kernel_.blocks[id];
    MachineBlock lowered{.end = block.end, .work = block.work};
    std::vector<Instruction>& instructions = lowered.instructions;
    block_slots_.clear();
    const simt::Step first{
        .location = block.operations.empty() ? block.location : block.operations[0].step.location};
    if (id == 0) {  // an instruction reads each of the work-item's and the group's ids
      for (const ValueId special : ids_)
        instructions.push_back(instruction_for({first, {special}}, {Unit::kMultiplier}));
    }
    // A spilled value is stored once and loaded once, in a block that is large enough to use it.
    const std::size_t spills = std::min<std::size_t>(spilled, order.size() / 4);
    instructions.insert(instructions.end(), 2 * spills, instruction_for({first}, {Unit::kMemory}));

    std::vector<std::uint32_t> accesses_before;
    accesses_before.reserve(block.operations.size());
    std::uint32_t accesses = 0;
    for (const Operation& operation : block.operations)
      accesses_before.push_back(operation.accesses_memory() ? accesses++ : Instruction::kNoAccess);
    for (const std::size_t i : order) {
      instructions.push_back(instruction_for(block.operations[i], costs_[id][i]));
      instructions.back().access = accesses_before[i];
    }

    Operation end{.step = {.location = block.location}};
    if (block.end == Block::End::kBranch) end.operands = {block.condition};
    const bool is_free = block.end == Block::End::kJump ||
                         (block.end == Block::End::kBranch && predicate(block, lowered));
    instructions.push_back(instruction_for(end, {is_free ? Unit::kNone : Unit::kControl}));
    return lowered;
  }

  const simt::Kernel& kernel_;
  simt::Liveness liveness_;
  std::vector<unsigned> uses_;
  std::vector<unsigned> predecessors_;
  std::vector<ValueId> ids_;
  std::vector<std::vector<Cost>> costs_;
  std::unordered_map<ValueId, std::uint32_t> lasting_slots_;
  std::unordered_map<ValueId, std::uint32_t> block_slots_;
  std::map<simt::Location, std::uint32_t> line_numbers_;
  MachineCode code_;
};

}  // namespace

MachineCode lower(const simt::Kernel& kernel, unsigned register_limit) {
  return Lowering(kernel).lower(register_limit);
}

}  // namespace rc1000::fermi
