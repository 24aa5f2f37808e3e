// Test data, and OpenSSL as the reference. None of the product's cipher code is used here.
#pragma once

#include <openssl/evp.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostics.h"

namespace rc1000::test {

using Bytes = std::vector<std::uint8_t>;

inline constexpr std::size_t kKiB = 1024;
inline constexpr std::size_t kMiB = 1024 * kKiB;

inline Bytes hex(const std::string& digits) {
  Bytes bytes;
  for (std::size_t i = 0; i < digits.size(); i += 2) {
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(digits.substr(i, 2), nullptr, 16)));
  }
  return bytes;
}

// The next four functions loop over megabytes, so they are in data.cpp, the only test file that is
// optimised. noise() returns pseudo-random bytes.
Bytes noise(std::size_t count, unsigned seed = 1);
unsigned sum_of(std::span<const std::uint8_t> bytes);
std::size_t zeros_in(std::span<const std::uint8_t> bytes);
// The number of leading bytes that are equal.
std::size_t common_prefix(std::span<const std::uint8_t> one, std::span<const std::uint8_t> other);

inline Bytes part(const Bytes& bytes, std::size_t offset, std::size_t count) {
  return {bytes.data() + offset, bytes.data() + offset + count};
}

inline Bytes openssl_ctr(const Bytes& key, const Bytes& counter, Bytes data) {
  const std::string name = "aes-" + std::to_string(8 * key.size()) + "-ctr";
  EVP_CIPHER_CTX* context = EVP_CIPHER_CTX_new();
  int length = static_cast<int>(data.size());
  EVP_EncryptInit_ex(context, EVP_get_cipherbyname(name.c_str()), nullptr, key.data(),
                     counter.data());
  EVP_EncryptUpdate(context, data.data(), &length, data.data(), length);
  EVP_CIPHER_CTX_free(context);
  return data;
}

inline std::vector<std::string> rules_of(const std::vector<Diagnostic>& diagnostics) {
  std::vector<std::string> rules(diagnostics.size());
  std::ranges::transform(diagnostics, rules.begin(), &Diagnostic::rule);
  return rules;
}

// Returns the path of the shared library that is built from a test design in tests/rtl/.
inline std::string test_design(const std::string& name) {
  return RC1000_TEST_DESIGNS "/" + name + ".so";
}

}  // namespace rc1000::test
