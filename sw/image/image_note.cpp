#include "sw/cli/image/image_note.h"

#include <fmt/format.h>

#include <cinttypes>
#include <cstdio>

#include "sw/cli/image/image.h"
#include "sw/cli/key_text.h"

namespace rc1000::cli {

std::string note_for(const Derivation& derivation) {
  return fmt::format("aes-{}-ctr pbkdf2-sha256 iter={} salt={:02x}", derivation.key_bits,
                     derivation.iterations, fmt::join(derivation.salt, ""));
}

Derivation derivation_in(const std::string& note) {
  if (note.empty()) {
    throw BadImage(
        "carries no salt: it was not encrypted here with a password, or another program has saved "
        "it");
  }
  if (note.ends_with("-ctr key"))
    throw BadImage("was encrypted with --key and --iv, and needs them");
  Derivation derivation;
  std::uint64_t salt = 0;
  std::sscanf(note.c_str(), "aes-%3u-ctr pbkdf2-sha256 iter=%9" SCNu64 " salt=%16" SCNx64,
              &derivation.key_bits, &derivation.iterations, &salt);
  for (std::size_t i = derivation.salt.size(); i-- > 0; salt >>= 8) {
    derivation.salt[i] = static_cast<std::uint8_t>(salt);
  }
  if (note != note_for(derivation) || !is_key_size(std::to_string(derivation.key_bits)) ||
      derivation.iterations == 0 || derivation.iterations > Derivation::kMostIterations) {
    throw BadImage("has a note about its key that is damaged, or from a later version");
  }
  return derivation;
}

}  // namespace rc1000::cli
