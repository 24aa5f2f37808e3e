// The instructions that compute one register from others: their results, and their costs on Fermi.
#pragma once

#include <string>
#include <vector>

#include "models/gpu/simt/kernel.h"

namespace rc1000::simt {

struct Arithmetic {
  Handler run = nullptr;
  std::vector<bool> is_wide;  // the result, then each operand
  Cost cost;
  Role role = Role::kOther;
};

// Returns null if the instruction is not supported. The mnemonic has its type, as in "add.s32".
const Arithmetic* find_arithmetic(const std::string& mnemonic);

}  // namespace rc1000::simt
