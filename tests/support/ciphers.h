// Reference counter mode for checking designs: OpenSSL for AES, and Crypto++ for the other
// finalists of the AES competition.
#pragma once

#include <cryptopp/mars.h>
#include <cryptopp/rc6.h>
#include <cryptopp/serpent.h>
#include <cryptopp/twofish.h>
#include <rc1000/design.h>

#include "tests/support/data.h"

namespace rc1000::test {

template <typename BlockCipher>
Bytes cryptopp_ctr(const Bytes& key, Bytes counter, Bytes data) {
  const typename BlockCipher::Encryption cipher(key.data(), key.size());
  for (std::size_t at = 0; at < data.size(); at += 16) {
    Bytes stream = counter;
    cipher.ProcessBlock(stream.data());
    for (std::size_t i = 0; i < 16 && at + i < data.size(); ++i) data[at + i] ^= stream[i];
    for (int i = 15; i >= 0 && ++counter[i] == 0; --i) continue;
  }
  return data;
}

inline Bytes expected_ctr(unsigned cipher, const Bytes& key, const Bytes& counter,
                          const Bytes& data) {
  if (cipher == RC1000_CIPHER_MARS) return cryptopp_ctr<CryptoPP::MARS>(key, counter, data);
  if (cipher == RC1000_CIPHER_RC6) return cryptopp_ctr<CryptoPP::RC6>(key, counter, data);
  if (cipher == RC1000_CIPHER_SERPENT) return cryptopp_ctr<CryptoPP::Serpent>(key, counter, data);
  if (cipher == RC1000_CIPHER_TWOFISH) return cryptopp_ctr<CryptoPP::Twofish>(key, counter, data);
  return openssl_ctr(key, counter, data);
}

}  // namespace rc1000::test
