// Keeps cipher keys and passwords out of the command lines that are stored or printed.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace rc1000 {

inline constexpr std::string_view kRedacted = "REDACTED";

// Replaces each run of hexadecimal digits that is long enough to be a key.
std::string redact_keys(std::string text);

// Returns a shell comment that says what was redacted in these arguments. Empty if nothing was.
std::string comment_on_redacted(std::span<const std::string> arguments);

}  // namespace rc1000
