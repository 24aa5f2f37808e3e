// Counts the cycles of a full AES-CTR module, without the board, between its ports.
#pragma once

#include <rc1000/design.h>

namespace rc1000::papers {

// Returns the core clock cycles per block in a long message. Throws Error if the design stops.
double time_ctr_module(const rc1000_design& design);

}  // namespace rc1000::papers
