// Loads, stores and atomic operations. Each checks the address of every active lane.
#pragma once

#include <string_view>

#include "models/gpu/simt/effects.h"
#include "models/gpu/simt/kernel.h"

namespace rc1000::simt {

// Returns null if the instruction is not supported. `operation` is empty, except for an atomic
// instruction, where it is a name such as "add". `type` is a name such as "u32".
Handler find_memory_instruction(Role role, std::string_view operation, std::string_view type);

// Writes a store that was pending.
void commit(const Effects::Store& store);

}  // namespace rc1000::simt
