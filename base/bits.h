// Fields and bits of a register or a mask.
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

}  // namespace rc1000
