// The ciphers that a design can declare.
#pragma once

#include <rc1000/design.h>

#include <array>

namespace rc1000::fastaes {

struct Cipher {
  const char* name;       // on the command line and in JSON
  const char* title;      // for display
  const char* reference;  // the library that output is checked against
};

// Indexed by RC1000_CIPHER_*.
inline constexpr std::array<Cipher, 6> kCiphers = {{{"none", "no cipher", "OpenSSL"},
                                                    {"aes", "AES", "OpenSSL"},
                                                    {"mars", "MARS", "Crypto++"},
                                                    {"rc6", "RC6", "Crypto++"},
                                                    {"serpent", "Serpent", "Crypto++"},
                                                    {"twofish", "Twofish", "Crypto++"}}};

// A design built by a later version of rc1000 may declare a cipher number that is unknown here.
inline Cipher cipher_numbered(unsigned number) {
  return number < kCiphers.size() ? kCiphers[number] : Cipher{"unknown", "an unknown cipher", ""};
}

}  // namespace rc1000::fastaes
