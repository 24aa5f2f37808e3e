#include "sw/fastaes/key_text.h"

#include <openssl/crypto.h>

#include <algorithm>
#include <cctype>
#include <optional>

#include "base/error.h"
#include "base/text.h"

namespace rc1000::fastaes {
namespace {

// Returns only the hex digits, in lower case. If there are several groups, a group with an odd
// number of digits is rejected, because the missing zero could be at either end.
std::string hex_digits(std::string_view label, const std::string& typed) {
  const std::string text = lowered(typed) + " ";
  std::string digits;
  std::size_t groups = 0;
  std::optional<std::size_t> odd_group;
  for (std::size_t i = 0, start = 0; i < text.size();) {
    const std::size_t gap = std::string_view(":,-").find(text[i]) != std::string_view::npos
                                ? 1
                                : blank_at(std::string_view(text).substr(i));
    if (gap > 0) {
      groups += i > start ? 1 : 0;
      if ((i - start) % 2 != 0 && !odd_group) odd_group = groups;
      start = i += gap;
    } else if (i == start && text.compare(i, 2, "0x") == 0) {
      i += 2;
    } else if (std::isxdigit(static_cast<unsigned char>(text[i])) != 0) {
      digits += text[i++];
    } else {
      throw bad_input("{} is not hexadecimal: character {} is not one of 0-9 and a-f", label,
                      i + 1);
    }
  }
  if (odd_group && groups > 1) {
    throw bad_input("group {} of {} has an odd number of hex digits; write each byte with two",
                    *odd_group, label);
  }
  return digits;
}

std::vector<std::uint8_t> bytes_of(const std::string& digits) {
  std::vector<std::uint8_t> bytes(digits.size() / 2);
  OPENSSL_hexstr2buf_ex(bytes.data(), bytes.size(), nullptr, digits.c_str(), '\0');
  return bytes;
}

}  // namespace

std::vector<std::uint8_t> parse_key(std::string_view label, const std::string& hex) {
  const std::string digits = hex_digits(label, hex);
  if (digits.size() != 32 && digits.size() != 48 && digits.size() != 64) {
    throw bad_input("{} has {} hex digits; a key of 128, 192 or 256 bits has 32, 48 or 64", label,
                    digits.size());
  }
  return bytes_of(digits);
}

Counter parse_iv(std::string_view label, const std::string& hex) {
  const std::string digits = hex_digits(label, hex);
  Counter counter{};
  if (digits.size() != 2 * counter.size()) {
    throw bad_input("{} has {} hex digits; the whole first counter block has 32", label,
                    digits.size());
  }
  std::ranges::copy(bytes_of(digits), counter.begin());
  return counter;
}

}  // namespace rc1000::fastaes
