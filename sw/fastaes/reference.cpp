#include "sw/fastaes/reference.h"

#include <cryptopp/mars.h>
#include <cryptopp/modes.h>
#include <cryptopp/rc6.h>
#include <cryptopp/serpent.h>
#include <cryptopp/twofish.h>
#include <openssl/evp.h>

namespace rc1000::fastaes {
namespace {

ReferenceStream by_openssl(std::span<const std::uint8_t> key, const Counter& first) {
  const std::shared_ptr<EVP_CIPHER_CTX> context(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  const EVP_CIPHER* cipher = EVP_aes_128_ctr();
  if (key.size() == 24) cipher = EVP_aes_192_ctr();
  if (key.size() == 32) cipher = EVP_aes_256_ctr();
  if (!context ||
      EVP_EncryptInit_ex(context.get(), cipher, nullptr, key.data(), first.data()) != 1) {
    throw Error(RC1000_E_INTERNAL, "OpenSSL could not start AES-CTR");
  }
  return [context](std::span<const std::uint8_t> in, std::uint8_t* out) {
    int written = 0;
    if (EVP_EncryptUpdate(context.get(), out, &written, in.data(), static_cast<int>(in.size())) !=
        1) {
      throw Error(RC1000_E_INTERNAL, "OpenSSL could not encrypt");
    }
  };
}

template <typename BlockCipher>
ReferenceStream by_cryptopp(std::span<const std::uint8_t> key, const Counter& first) {
  const auto mode = std::make_shared<typename CryptoPP::CTR_Mode<BlockCipher>::Encryption>(
      key.data(), key.size(), first.data());
  return [mode](std::span<const std::uint8_t> in, std::uint8_t* out) {
    mode->ProcessData(out, in.data(), in.size());
  };
}

}  // namespace

ReferenceStream open_reference(unsigned cipher, std::span<const std::uint8_t> key,
                               const Counter& first) {
  check(check_key_length(key.size()));
  switch (cipher) {
    case RC1000_CIPHER_AES:
      return by_openssl(key, first);
    case RC1000_CIPHER_MARS:
      return by_cryptopp<CryptoPP::MARS>(key, first);
    case RC1000_CIPHER_RC6:
      return by_cryptopp<CryptoPP::RC6>(key, first);
    case RC1000_CIPHER_SERPENT:
      return by_cryptopp<CryptoPP::Serpent>(key, first);
    case RC1000_CIPHER_TWOFISH:
      return by_cryptopp<CryptoPP::Twofish>(key, first);
    default:
      throw Error(RC1000_E_UNSUPPORTED, "no library here has the cipher {}", cipher);
  }
}

}  // namespace rc1000::fastaes
