// OpenCL's printf().
#pragma once

#include "models/gpu/simt/kernel.h"

namespace rc1000::simt {

// A launch's output is cut off at this length, and printf() then returns -1.
inline constexpr std::size_t kMaxPrintedBytes = 1 << 20;

// The operands are the addresses of the call's result, of the pointer to its format, and of the
// pointer to its other arguments. Each argument is aligned to its own size.
void execute_printf(const Step& step, Warp& warp);

}  // namespace rc1000::simt
