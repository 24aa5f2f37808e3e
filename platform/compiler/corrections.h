// Works around two faults of LLVM's PTX back end, each of which gives wrong results.
// Text that does not have the fault keeps its meaning.
#pragma once

#include <string>

namespace rc1000::platform {

// The back end omits the padding of a vector of three in a constant, which shifts all that follows.
// This takes LLVM's assembly, and makes each such vector one of four.
std::string with_padded_vectors(const std::string& assembly);

// The back end does not reduce the count of a rotation modulo its width. This takes PTX.
std::string with_masked_rotations(const std::string& ptx);

}  // namespace rc1000::platform
