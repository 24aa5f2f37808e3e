#include "sw/fastaes/reference.h"

#include <openssl/evp.h>

namespace rc1000::fastaes {

ReferenceCipher::ReferenceCipher(std::span<const std::uint8_t> key, const Counter& first)
    : context_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free) {
  check(check_key_length(key.size()));
  const EVP_CIPHER* cipher = EVP_aes_128_ctr();
  if (key.size() == 24) cipher = EVP_aes_192_ctr();
  if (key.size() == 32) cipher = EVP_aes_256_ctr();
  if (!context_ ||
      EVP_EncryptInit_ex(context_.get(), cipher, nullptr, key.data(), first.data()) != 1) {
    throw Error(RC1000_E_INTERNAL, "OpenSSL could not start AES-CTR");
  }
}

void ReferenceCipher::crypt(std::span<const std::uint8_t> in, std::uint8_t* out) {
  int written = 0;
  if (EVP_EncryptUpdate(context_.get(), out, &written, in.data(), static_cast<int>(in.size())) !=
      1) {
    throw Error(RC1000_E_INTERNAL, "OpenSSL could not encrypt");
  }
}

}  // namespace rc1000::fastaes
