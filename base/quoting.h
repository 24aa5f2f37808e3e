// Escapes a user's text for each output format.
#pragma once

#include <string>
#include <string_view>

namespace rc1000 {

// Bytes that are not UTF-8, as a file's name may have, become U+FFFD.
std::string valid_utf8(std::string_view text);

// Control characters, which could break a line or control a terminal, become \xNN.
std::string printable(std::string_view text);

// With its quotes.
std::string json_string(std::string_view text);

// One field of RFC 4180. An apostrophe goes before what a spreadsheet would take for a formula.
std::string csv_field(std::string_view text);

// One word of a POSIX shell's command.
std::string shell_word(std::string_view text);

}  // namespace rc1000
