// Parses a key or a first counter from hexadecimal text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sw/fastaes/device.h"

namespace rc1000::fastaes {

// Both accept upper and lower case, and ignore 0x, spaces, colons, commas and dashes. For bad text
// they throw an Error that names it by `label` and does not quote it, since it may be secret.
std::vector<std::uint8_t> parse_key(std::string_view label, const std::string& hex);
Counter parse_iv(std::string_view label, const std::string& hex);

inline bool is_key_size(std::uint64_t bits) {
  return bits == 128 || bits == 192 || bits == 256;
}

}  // namespace rc1000::fastaes
