// The test data functions that need optimisation.

#include "tests/support/data.h"

#include <numeric>

namespace rc1000::test {

Bytes noise(std::size_t count, unsigned seed) {
  std::minstd_rand random(seed);
  Bytes bytes(count);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random() >> 8);
  return bytes;
}

unsigned sum_of(std::span<const std::uint8_t> bytes) {
  return std::accumulate(bytes.begin(), bytes.end(), 0U);
}

std::size_t zeros_in(std::span<const std::uint8_t> bytes) {
  return std::ranges::count(bytes, 0);
}

std::size_t common_prefix(std::span<const std::uint8_t> one, std::span<const std::uint8_t> other) {
  return std::ranges::mismatch(one, other).in1 - one.begin();
}

}  // namespace rc1000::test
