// From a password to a key and a first counter, as `openssl enc -pbkdf2` does it.
//
// No message here holds any part of a password, nor of what might be one.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "sw/cli/options.h"
#include "sw/fastaes/job.h"

namespace rc1000::cli {

inline constexpr const char* kWrongPasswordRemark =
    "Counter mode cannot detect a wrong password or key: the output is then noise.\n";

inline constexpr const char* kReasonForBackup =
    "because a wrong password cannot be detected; delete it once you have checked the result";

using Salt = std::array<std::uint8_t, 8>;

// The defaults are OpenSSL's.
struct Derivation {
  static constexpr std::uint64_t kMostIterations = 100'000'000;

  unsigned key_bits = 128;
  std::uint64_t iterations = 10'000;
  Salt salt{};
};

// From --key-bits and --iter, with a salt from the operating system's random numbers.
Derivation read_derivation(const Options& options);

// The file that --pass names, if it names one.
std::optional<std::string> password_file(const Options& options);

// Takes the password from --pass, or else asks the terminal: twice if it `is_new`. The job has a
// key and a counter, and nothing else.
fastaes::Job cipher_from_password(const Options& options, const Derivation& derivation,
                                  bool is_new);

}  // namespace rc1000::cli
