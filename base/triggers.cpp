#include "base/triggers.h"

#include <cctype>

#include "base/error.h"
#include "base/text.h"

namespace rc1000::trigger {
namespace {

// A number of any width, in decimal, in C's notation or in Verilog's.
std::vector<std::uint32_t> words_of_number(const std::string& text) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  constexpr std::pair<std::string_view, unsigned> kPrefixes[] = {
      {"0x", 16}, {"0b", 2}, {"'h", 16}, {"'b", 2}, {"'d", 10}};
  std::string_view digits = text;
  if (const std::size_t quote = text.find('\''); quote != std::string::npos)
    digits.remove_prefix(quote);
  unsigned radix = 10;
  for (const auto& [prefix, its_radix] : kPrefixes) {
    if (digits.size() <= prefix.size() || !digits.starts_with(prefix)) continue;
    radix = its_radix;
    digits.remove_prefix(prefix.size());
    break;
  }
  std::vector<std::uint32_t> words = {0};
  for (const char digit : digits) {
    if (digit == '_') continue;
    std::uint64_t carry = kDigits.find(digit);
    if (carry >= radix) throw bad_input("does not end in a number, such as 5, 0x1f or 4'b1010");
    for (std::uint32_t& word : words) {
      carry += std::uint64_t{word} * radix;
      word = static_cast<std::uint32_t>(carry);
      carry >>= 32;
    }
    if (carry != 0) words.push_back(static_cast<std::uint32_t>(carry));
  }
  return words;
}

}  // namespace

std::optional<Condition> parse_condition(std::string_view text) {
  if (text.find('=') == std::string_view::npos) return std::nullopt;
  const std::size_t sign = text.find("==");
  Condition condition{std::string(trimmed(text.substr(0, sign)))};
  if (sign != std::string_view::npos) condition.value = lowered(trimmed(text.substr(sign + 2)));
  if (condition.signal.empty() || !is_word(condition.value, "'- "))
    throw bad_input("is not of the form SIGNAL==VALUE, as in state_q==3");
  if (std::isalpha(static_cast<unsigned char>(condition.value.front())) == 0)
    condition.words = words_of_number(condition.value);
  return condition;
}

}  // namespace rc1000::trigger
