// The expected output of a chunk (the data of one Device::crypt() call), computed before the device
// overwrites the input.
//
// It is stored in full, unless the chunk is too large to hold twice. Then it is stored as a
// 128-bit hash of each page, and a difference is located only to its page.
#pragma once

#include <xxhash.h>

#include <optional>
#include <vector>

#include "sw/fastaes/buffer.h"
#include "sw/fastaes/reference.h"

namespace rc1000::fastaes {

class Expectation {
 public:
  static constexpr std::size_t kMaxBytesCopied = std::size_t{64} << 20;

  // For chunks of at most this size.
  explicit Expectation(std::size_t max_bytes);

  void compute(std::span<const std::uint8_t> input, const ReferenceStream& reference);
  // Returns the offset of the first difference, if any. `output` must be as long as the input of
  // compute().
  std::optional<std::size_t> first_difference(std::span<const std::uint8_t> output) const;

 private:
  Buffer copy_;
  std::vector<XXH128_hash_t> hashes_;
};

}  // namespace rc1000::fastaes
