// The note by which an image that was encrypted with a password carries its salt.
#pragma once

#include <string>

#include "sw/fastaes/password.h"

namespace rc1000::image {

std::string note_for(const fastaes::Derivation& derivation);

// Throws bad_image().
fastaes::Derivation derivation_in(const std::string& note);

}  // namespace rc1000::image
