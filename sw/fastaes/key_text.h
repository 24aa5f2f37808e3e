// A key and a first counter, as people type them. Whatever is wrong is thrown, as bad input.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sw/fastaes/device.h"

namespace rc1000::cli {

// Hex of either case, with or without 0x, spaces, colons, commas and dashes. Errors do not repeat a
// key.
std::vector<std::uint8_t> read_key(const std::string& hex);
fastaes::Counter read_iv(const std::string& hex);

// 128, 192 or 256.
bool is_key_size(std::string_view bits);

}  // namespace rc1000::cli
