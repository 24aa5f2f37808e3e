// AES-CTR by OpenSSL, which computes the devices' output with simulation.fidelity=fast.
#pragma once

#include <openssl/types.h>

#include <cstdint>
#include <memory>
#include <span>

namespace rc1000 {

// Every member throws Error if OpenSSL fails.
class OpenSslCtr {
 public:
  // The key has 16, 24 or 32 bytes.
  OpenSslCtr(std::span<const std::uint8_t> key, std::span<const std::uint8_t, 16> counter);

  // Encrypts or decrypts the next bytes of the stream, in place.
  void crypt(std::span<std::uint8_t> data);

 private:
  std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> context_;
};

}  // namespace rc1000
