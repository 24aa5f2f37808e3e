// An estimate of the machine code that NVIDIA's assembler would make of a kernel. It is only timed,
// never executed.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/gpu/simt/kernel.h"

namespace rc1000::fermi {

struct Instruction {
  static constexpr std::uint32_t kNoAccess = UINT32_MAX;

  bool is_free() const { return cost.unit == simt::Unit::kNone; }

  simt::Cost cost;
  simt::Role role = simt::Role::kOther;
  std::uint8_t source_count = 0;
  std::uint8_t result_count = 0;
  std::array<std::uint32_t, 5> sources{};  // slots of the scoreboard
  std::array<std::uint32_t, 4> results{};
  std::uint32_t access = kNoAccess;  // its position among the block's accesses; none for a spill
  std::uint32_t line = 0;            // an index into MachineCode::lines
};

struct MachineBlock {
  // The last one stands for the block's end. A predicated branch is free, and waits for its
  // condition.
  std::vector<Instruction> instructions;
  simt::Block::End end = simt::Block::End::kJump;
  std::uint32_t work = 0;  // as in simt::Block
  // The predicated instructions on each side of the branch. They are issued even if no lane needs
  // them.
  unsigned predicated_if_taken = 0;
  unsigned predicated_if_not_taken = 0;
};

struct MachineCode {
  std::vector<MachineBlock> blocks;
  std::vector<simt::Location> lines;
  std::uint32_t slots = 0;
  unsigned registers = 0;  // of a work-item
  unsigned spilled_registers = 0;
};

MachineCode lower(const simt::Kernel& kernel, unsigned register_limit);

// A basic block after list scheduling.
struct Schedule {
  std::vector<std::size_t> order;  // of its operations
  unsigned pressure = 0;           // the most registers that are live at once
};

// `costs` are those of the block's operations. Operations start early only while fewer than
// `pressure_limit` registers are live, so a limit of 0 keeps their order.
Schedule schedule_block(const simt::Kernel& kernel, const simt::Block& block,
                        const std::vector<simt::Cost>& costs,
                        const std::vector<simt::ValueId>& live_at_start,
                        const std::vector<simt::ValueId>& live_at_end, unsigned pressure_limit);

}  // namespace rc1000::fermi
