#include "sw/fastaes/password.h"

#include <openssl/evp.h>
#include <openssl/rand.h>

#include <algorithm>
#include <span>

#include "base/error.h"

namespace rc1000::fastaes {

Salt random_salt() {
  Salt salt{};
  if (RAND_bytes(salt.data(), static_cast<int>(salt.size())) != 1)
    throw run_failed("OpenSSL has no random numbers for the salt");
  return salt;
}

Job cipher_from_password(const std::string& password, const Derivation& derivation) {
  Job job;
  const std::size_t key_bytes = derivation.key_bits / 8;
  job.key.resize(key_bytes + job.iv.size());  // the counter follows the key
  if (PKCS5_PBKDF2_HMAC(password.data(), static_cast<int>(password.size()), derivation.salt.data(),
                        static_cast<int>(derivation.salt.size()),
                        static_cast<int>(derivation.iterations), EVP_sha256(),
                        static_cast<int>(job.key.size()), job.key.data()) != 1) {
    throw run_failed("OpenSSL could not derive a key from the password");
  }
  std::ranges::copy(std::span(job.key).subspan(key_bytes), job.iv.begin());
  job.key.resize(key_bytes);
  return job;
}

}  // namespace rc1000::fastaes
