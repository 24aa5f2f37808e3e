// OpenSSL's AES-CTR, as one stream: what every device's output is checked against.
#pragma once

#include <openssl/types.h>

#include <cstdint>
#include <memory>
#include <span>

#include "sw/fastaes/device.h"

namespace rc1000::fastaes {

class ReferenceCipher {
 public:
  // Throws Error for a key that is not 16, 24 or 32 bytes.
  ReferenceCipher(std::span<const std::uint8_t> key, const Counter& first);

  // The next bytes of the stream, less than 2 GiB at a time. `out` may be `in.data()`.
  void crypt(std::span<const std::uint8_t> in, std::uint8_t* out);

 private:
  std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> context_;
};

}  // namespace rc1000::fastaes
