// Formats and parses the note of a password-encrypted image: a line of text in the image file with
// the key size, the iteration count and the salt.
#pragma once

#include <string>

#include "sw/fastaes/password.h"

namespace rc1000::image {

std::string note_for(const fastaes::Derivation& derivation);

// Throws bad_image().
fastaes::Derivation derivation_in(const std::string& note);

}  // namespace rc1000::image
