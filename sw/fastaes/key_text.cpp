#include "sw/cli/key_text.h"

#include <algorithm>
#include <cctype>
#include <optional>

#include "base/text.h"
#include "sw/cli/failure.h"

namespace rc1000::cli {
namespace {

// The digits alone, in lower case. A group with an odd number of them may lack a zero at either
// end.
std::string hex_digits(std::string_view option, const std::string& typed) {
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
      throw Failure(Exit::kBadInput,
                    "{} is not hexadecimal: character {} is not one of 0-9 and a-f", option, i + 1);
    }
  }
  if (odd_group && groups > 1) {
    throw Failure(Exit::kBadInput,
                  "group {} of {} has an odd number of hex digits; write each byte with two",
                  *odd_group, option);
  }
  return digits;
}

std::vector<std::uint8_t> bytes_of(const std::string& digits) {
  std::vector<std::uint8_t> bytes;
  for (std::size_t i = 0; i < digits.size(); i += 2) {
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(digits.substr(i, 2), nullptr, 16)));
  }
  return bytes;
}

}  // namespace

std::vector<std::uint8_t> read_key(const std::string& hex) {
  const std::string digits = hex_digits("--key", hex);
  if (digits.size() != 32 && digits.size() != 48 && digits.size() != 64) {
    throw Failure(Exit::kBadInput,
                  "--key has {} hex digits; a key of 128, 192 or 256 bits has 32, 48 or 64",
                  digits.size());
  }
  return bytes_of(digits);
}

fastaes::Counter read_iv(const std::string& hex) {
  const std::string digits = hex_digits("--iv", hex);
  fastaes::Counter counter{};
  if (digits.size() != 2 * counter.size()) {
    throw Failure(Exit::kBadInput, "--iv has {} hex digits; the whole first counter block has 32",
                  digits.size());
  }
  std::ranges::copy(bytes_of(digits), counter.begin());
  return counter;
}

bool is_key_size(std::string_view bits) {
  return bits == "128" || bits == "192" || bits == "256";
}

}  // namespace rc1000::cli
