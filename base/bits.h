// Operations on the bits and bytes of integers.
#pragma once

#include <bit>
#include <cstdint>

namespace rc1000 {

// The value of the field that `mask` covers.
constexpr std::uint32_t field_of(std::uint32_t word, std::uint32_t mask) {
  return (word & mask) >> std::countr_zero(mask);
}

constexpr std::uint32_t flag_if(bool condition, std::uint32_t flag) {
  return condition ? flag : 0;
}

constexpr bool has_bit(std::uint32_t mask, unsigned bit) {
  return (mask >> bit & 1U) != 0;
}

template <typename Number = std::uint64_t, typename Bytes>
constexpr Number from_big_endian(const Bytes& bytes) {
  Number number = 0;
  for (const unsigned char byte : bytes) number = number << 8 | byte;
  return number;
}

// SplitMix64's finaliser: numbers that are close give results that are unrelated.
constexpr std::uint64_t scramble(std::uint64_t number) {
  number = (number ^ (number >> 30)) * 0xBF58476D1CE4E5B9;
  number = (number ^ (number >> 27)) * 0x94D049BB133111EB;
  return number ^ (number >> 31);
}

}  // namespace rc1000
