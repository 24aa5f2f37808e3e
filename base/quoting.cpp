#include "base/quoting.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "base/text.h"

namespace rc1000 {
namespace {

bool is_printable_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

bool has_any(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

std::string between(char quote, std::string_view text, std::string_view inner_quote) {
  std::string quoted(1, quote);
  for (const char& c : text) quoted += c == quote ? inner_quote : std::string_view(&c, 1);
  return quoted + quote;
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  if (is_printable_ascii(text)) return std::string(text);
  return nlohmann::json::parse(json_string(text)).get<std::string>();
}

std::string json_string(std::string_view text) {
  if (is_printable_ascii(text) && !has_any(text, "\"\\")) return between('"', text, {});
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string csv_field(std::string_view text) {
  const std::string field = (has_any(text.substr(0, 1), "=+-@\t\r") ? "'" : "") + valid_utf8(text);
  return has_any(field, ",\"\r\n") ? between('"', field, "\"\"") : field;
}

std::string shell_word(std::string_view text) {
  return is_word(text, "+,-./:=") ? std::string(text) : between('\'', text, "'\\''");
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (std::iscntrl(code) != 0) {
      shown += fmt::format("\\x{:02x}", code);
    } else {
      shown += c;
    }
  }
  return shown;
}

}  // namespace rc1000
