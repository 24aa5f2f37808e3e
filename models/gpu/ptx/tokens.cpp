#include "models/gpu/ptx/tokens.h"

#include <algorithm>
#include <charconv>

namespace rc1000::ptx {
namespace {

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_word_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
         c == '%' || c == '.';
}

}  // namespace

bool Tokens::is_number() const {
  return !at_end() && (is_digit(token_[0]) || token_ == "-");
}

bool Tokens::is_name() const {
  return !at_end() && is_word_character(token_[0]) && !is_digit(token_[0]) && token_[0] != '.';
}

std::string_view Tokens::take() {
  if (at_end()) throw error("the text ends too early");
  const std::string_view token = token_;
  advance();
  return token;
}

bool Tokens::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Tokens::expect(std::string_view token) {
  if (!accept(token)) throw unexpected(fmt::format("`{}`", token));
}

std::string Tokens::take_name() {
  if (!is_name()) throw unexpected("a name");
  return std::string(take());
}

std::string Tokens::take_string() {
  if (!is_string()) throw unexpected("a string");
  const std::string_view quoted = take();
  std::string text;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] != '\\') {
      text += quoted[i];
      continue;
    }
    unsigned char code = 0;
    const std::string_view digits = quoted.substr(++i, 3);
    const bool is_octal =
        std::from_chars(digits.begin(), digits.end(), code, 8).ptr == digits.end();
    text += is_octal ? static_cast<char>(code) : quoted[i];
    i += is_octal ? 2 : 0;
  }
  return text;
}

std::uint64_t Tokens::take_number() {
  const bool is_negative = accept("-");
  std::string_view digits = token_;
  if (digits.ends_with('U')) digits.remove_suffix(1);
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    const bool is_float = std::string_view("fFdD").find(digits[1]) != std::string_view::npos;
    if (is_float && is_negative) throw unexpected("an integer");
    base = is_float || digits[1] == 'x' || digits[1] == 'X' ? 16 : 8;
    digits.remove_prefix(base == 16 ? 2 : 1);
  }
  std::uint64_t value = 0;
  const auto [end, status] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (status != std::errc{} || end != digits.end()) throw unexpected("a number");
  advance();
  return is_negative ? -value : value;
}

std::uint32_t Tokens::take_count(std::uint32_t limit) {
  const std::uint64_t count = take_number();
  if (count > limit) throw error(fmt::format("{} is more than the limit of {}", count, limit));
  return static_cast<std::uint32_t>(count);
}

Error Tokens::error(std::string_view reason) const {
  return Error(RC1000_E_UNSUPPORTED, "line {} of the PTX: {}", line_, reason);
}

Error Tokens::unexpected(std::string_view wanted) const {
  constexpr std::size_t kShown = 40;
  return error(at_end() ? fmt::format("the text ends where {} is expected", wanted)
                        : fmt::format("expected {}, not `{}`", wanted, token_.substr(0, kShown)));
}

void Tokens::skip_blanks() {
  for (;;) {
    std::size_t length = std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size());
    if (rest_.starts_with("//")) length = std::min(rest_.find('\n'), rest_.size());
    if (rest_.starts_with("/*")) {
      length = rest_.find("*/", 2);
      if (length == std::string_view::npos) throw error("a comment has no end");
      length += 2;
    }
    if (length == 0) return;
    line_ += std::ranges::count(rest_.substr(0, length), '\n');
    rest_.remove_prefix(length);
  }
}

void Tokens::advance() {
  skip_blanks();
  std::size_t length = std::ranges::find_if_not(rest_, is_word_character) - rest_.begin();
  if (rest_.starts_with('"')) {
    for (length = 1; length < rest_.size() && rest_[length] != '"';)
      length += rest_[length] == '\\' ? 2 : 1;
    if (length++ >= rest_.size()) throw error("a string has no end");
  }
  token_ = rest_.substr(0, std::max<std::size_t>(length, 1));
  rest_.remove_prefix(token_.size());
}

}  // namespace rc1000::ptx
