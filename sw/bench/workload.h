// The job that the baselines run: by default 8 MiB through four lanes (parallel AES cores, each
// with its own SRAM bank), checked against OpenSSL.
#pragma once

#include <openssl/evp.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>

namespace rc1000::bench {

inline constexpr unsigned kLanes = 4;
inline constexpr unsigned kAllLanes = (1U << kLanes) - 1;
inline constexpr unsigned kBlockWords = 4;
inline constexpr std::uint32_t kLaneBlocks = 131072;

// The key is zero, and the counter starts at zero.
class Workload {
 public:
  explicit Workload(std::uint32_t lane_blocks = kLaneBlocks)
      : lane_blocks_(lane_blocks), words_(std::size_t{kLanes} * lane_blocks * kBlockWords) {
    std::minstd_rand random;
    for (std::uint32_t& word : words_) word = random();
    plain_ = words_;
  }

  std::uint32_t lane_blocks() const { return lane_blocks_; }
  std::uint32_t first_counter(unsigned lane) const { return lane * lane_blocks_; }
  // A lane's bank, with bytes in stream order.
  std::uint32_t* bank(unsigned lane) {
    return &words_[std::size_t{first_counter(lane)} * kBlockWords];
  }

  // Times `processing` alone, checks what it left in the banks, and prints the seconds.
  template <typename Processing>
  int measure(Processing processing) {
    const auto start = std::chrono::steady_clock::now();
    processing();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (words_ != expected()) {
      std::fputs("the output differs from OpenSSL's\n", stderr);
      return 1;
    }
    std::printf("%f\n", elapsed.count());
    return 0;
  }

 private:
  std::vector<std::uint32_t> expected() const {
    std::vector<std::uint32_t> words = plain_;
    auto* bytes = reinterpret_cast<unsigned char*>(words.data());
    const std::array<unsigned char, 16> zero{};
    int length = static_cast<int>(words.size() * sizeof words[0]);
    EVP_CIPHER_CTX* context = EVP_CIPHER_CTX_new();
    EVP_EncryptInit_ex(context, EVP_aes_128_ctr(), nullptr, zero.data(), zero.data());
    EVP_EncryptUpdate(context, bytes, &length, bytes, length);
    EVP_CIPHER_CTX_free(context);
    return words;
  }

  std::uint32_t lane_blocks_;
  std::vector<std::uint32_t> words_;
  std::vector<std::uint32_t> plain_;
};

// Returns the index, in a wide RTL port, of word n of a lane's cipher block. The port has the words
// in reverse order, and the caller must also swap the bytes of each word.
constexpr unsigned port_word(unsigned lane, unsigned n) {
  return lane * kBlockWords + kBlockWords - 1 - n;
}

}  // namespace rc1000::bench
