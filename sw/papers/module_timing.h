// Counts the cycles of a full AES-CTR module, off the board, between its ports.
#pragma once

#include <rc1000/design.h>

namespace rc1000::cli {

// The core clocks from block to block of a long message. Throws Failure if the design stops.
double time_ctr_module(const rc1000_design& design);

}  // namespace rc1000::cli
