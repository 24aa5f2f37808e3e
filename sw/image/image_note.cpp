#include "sw/image/image_note.h"

#include <fmt/format.h>

#include <cinttypes>
#include <cstdio>

#include "sw/fastaes/key_text.h"
#include "sw/image/image.h"

namespace rc1000::image {

std::string note_for(const fastaes::Derivation& derivation) {
  return fmt::format("aes-{}-ctr pbkdf2-sha256 iter={} salt={:02x}", derivation.key_bits,
                     derivation.iterations, fmt::join(derivation.salt, ""));
}

fastaes::Derivation derivation_in(const std::string& note) {
  if (note.empty()) {
    throw bad_image(
        "carries no salt: it was not encrypted here with a password, or another program has saved "
        "it");
  }
  fastaes::Derivation derivation;
  std::uint64_t salt = 0;
  std::sscanf(note.c_str(), "aes-%3u-ctr pbkdf2-sha256 iter=%9" SCNu64 " salt=%16" SCNx64,
              &derivation.key_bits, &derivation.iterations, &salt);
  for (std::size_t i = derivation.salt.size(); i-- > 0; salt >>= 8) {
    derivation.salt[i] = static_cast<std::uint8_t>(salt);
  }
  if (note != note_for(derivation) || !fastaes::is_key_size(derivation.key_bits) ||
      derivation.iterations == 0 || derivation.iterations > fastaes::Derivation::kMaxIterations) {
    throw bad_image("has a note about its key that is damaged, or from a later version");
  }
  return derivation;
}

}  // namespace rc1000::image
