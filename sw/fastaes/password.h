// Derives a key and a first counter from a password, as `openssl enc -pbkdf2` does.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "sw/fastaes/job.h"

namespace rc1000::fastaes {

using Salt = std::array<std::uint8_t, 8>;

// The defaults are OpenSSL's.
struct Derivation {
  static constexpr std::uint64_t kMaxIterations = 100'000'000;

  unsigned key_bits = 128;
  std::uint64_t iterations = 10'000;
  Salt salt{};
};

// Both throw Error.
Salt random_salt();
// Returns a Job in which only the key and the first counter are set.
Job cipher_from_password(const std::string& password, const Derivation& derivation);

}  // namespace rc1000::fastaes
