// What a chunk must have become, worked out before the device overwrites it.
//
// That is a copy, unless the chunk is so large that a second would be a burden. Then it is a
// 128-bit hash of each page, and a difference is placed only to its page.
#pragma once

#include <xxhash.h>

#include <optional>
#include <vector>

#include "sw/fastaes/buffer.h"
#include "sw/fastaes/reference.h"

namespace rc1000::fastaes {

class Expectation {
 public:
  static constexpr std::size_t kMostBytesCopied = std::size_t{64} << 20;

  // For chunks of at most this size.
  explicit Expectation(std::size_t most_bytes);

  void form(std::span<const std::uint8_t> input, const ReferenceStream& reference);
  // `output` is as long as that input.
  std::optional<std::size_t> first_difference(std::span<const std::uint8_t> output) const;

 private:
  Buffer copy_;
  std::vector<XXH128_hash_t> hashes_;
};

}  // namespace rc1000::fastaes
