// The note by which an image that was encrypted with a password carries its salt.
#pragma once

#include <string>

#include "sw/cli/password.h"

namespace rc1000::cli {

std::string note_for(const Derivation& derivation);

// Throws BadImage.
Derivation derivation_in(const std::string& note);

}  // namespace rc1000::cli
