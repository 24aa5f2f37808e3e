// Escapes user-supplied text for each output format.
#pragma once

#include <string>
#include <string_view>

namespace rc1000 {

// Bytes that are not UTF-8, as a file's name may have, become U+FFFD.
std::string valid_utf8(std::string_view text);

// Replaces control characters, which a terminal would interpret, with \xNN.
std::string printable(std::string_view text);

// A JSON string literal, including its quotes.
std::string json_string(std::string_view text);

// One RFC 4180 field. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string csv_field(std::string_view text);

// One word of a POSIX shell's command.
std::string shell_word(std::string_view text);

}  // namespace rc1000
