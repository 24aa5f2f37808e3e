// Splits PTX into tokens. Line ends have no meaning in PTX, so the parser sees none.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"

namespace rc1000::ptx {

// A word includes its dots, so `ld.global.u32`, `%tid.x` and `.reg` are one token each. A string
// includes its quotes. Every member throws Error, with the line of the PTX.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) { advance(); }

  bool at_end() const { return token_.empty(); }
  std::string_view peek() const { return token_; }
  bool is_number() const;
  bool is_string() const { return token_.starts_with('"'); }
  bool is_name() const;

  std::string_view take();
  // Takes the next token if it is `token`.
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string take_name();
  std::string take_string();
  // An integer, or the bits of a floating-point literal such as 0f3F800000. It may have a sign.
  std::uint64_t take_number();
  std::uint32_t take_count(std::uint32_t limit);

  Error error(std::string_view reason) const;
  Error unexpected(std::string_view wanted) const;

 private:
  void advance();
  void skip_blanks();

  std::string_view rest_;
  std::string_view token_;
  unsigned line_ = 1;
};

}  // namespace rc1000::ptx
