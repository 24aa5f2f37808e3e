// --pass, --key-bits and --iter. No message contains any text that might be part of a password.
#pragma once

#include <string>

#include "sw/cli/commands.h"
#include "sw/fastaes/password.h"

namespace rc1000::cli {

inline constexpr const char* kWrongPasswordRemark =
    "Counter mode cannot detect a wrong password or key: the output is then noise.\n";

struct PasswordOptions {
  void add_to(CLI::App& command);

  // Returns the key derivation (PBKDF2) parameters, with a salt of zero.
  fastaes::Derivation derivation() const;

  // The file that --pass names, if it names one.
  OptionalText file() const;

  // Without --pass it prompts on the terminal, and does so twice if the password `is_new`.
  std::string read(bool is_new) const;

  OptionalText pass;
  OptionalText key_bits;
  OptionalText iterations;
};

}  // namespace rc1000::cli
