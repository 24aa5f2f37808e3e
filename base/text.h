// Normalises text that the user entered, and suggests corrections for misspelt names.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rc1000 {

// The length in bytes of the first character if it is white space or a byte-order mark, or else 0.
std::size_t blank_at(std::string_view text);
std::string_view trimmed(std::string_view text);
std::string lowered(std::string_view text);

// Whether the text is not empty, and has only letters, digits, underscores and any of `others`.
bool is_word(std::string_view text, std::string_view others = {});

// Splits at each of the separators, trims the items, and leaves out the empty ones.
std::vector<std::string_view> split_list(std::string_view list, std::string_view separators);

// Splits at each newline. A final newline does not add an empty line.
std::vector<std::string> split_lines(const std::string& text);

// Removes the first complete line from a stream's buffer, and returns it with its newline.
std::optional<std::string> take_line(std::string& buffer);

// "; did you mean X?" for the known name that is closest to `typed`. Empty if none is close.
std::string suggestion(std::string_view typed, std::span<const std::string> known);

// Returns suggestion(), or "; choose a, b or c" if that is empty.
std::string suggestion_or_list(std::string_view typed, std::span<const std::string> known);

// Joins the names as "a, b or c".
std::string alternatives(std::span<const std::string> names);

}  // namespace rc1000
