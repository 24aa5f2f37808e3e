// AES-CTR through OpenSSL's EVP interface.
#include "models/tlm/openssl_ctr.h"

#include <openssl/evp.h>

#include <algorithm>

#include "base/error.h"

namespace rc1000 {

OpenSslCtr::OpenSslCtr(std::span<const std::uint8_t> key, std::span<const std::uint8_t, 16> counter)
    : context_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free) {
  const EVP_CIPHER* cipher = key.size() == 16   ? EVP_aes_128_ctr()
                             : key.size() == 24 ? EVP_aes_192_ctr()
                                                : EVP_aes_256_ctr();
  if (context_ && EVP_EncryptInit(context_.get(), cipher, key.data(), counter.data()) == 1) return;
  throw Error(RC1000_E_DEVICE, "OpenSSL could not start AES-CTR");
}

void OpenSslCtr::crypt(std::span<std::uint8_t> data) {
  constexpr std::size_t kMaxChunkBytes = 1 << 30;  // OpenSSL takes the length as an int
  for (int done = 0; !data.empty(); data = data.subspan(done)) {
    const auto bytes = static_cast<int>(std::min(data.size(), kMaxChunkBytes));
    if (EVP_EncryptUpdate(context_.get(), data.data(), &done, data.data(), bytes) != 1) {
      throw Error(RC1000_E_DEVICE, "OpenSSL could not encrypt");
    }
  }
}

}  // namespace rc1000
