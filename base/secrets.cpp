#include "base/secrets.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace rc1000 {

std::string redact_keys(std::string text) {
  constexpr const char* kHexDigits = "0123456789abcdefABCDEF";
  constexpr std::size_t kShortestKeyDigits = 32;
  for (std::size_t start = 0;
       (start = text.find_first_of(kHexDigits, start)) != std::string::npos;) {
    std::size_t length = std::min(text.find_first_not_of(kHexDigits, start), text.size()) - start;
    if (length >= kShortestKeyDigits) {
      text.replace(start, length, kRedacted);
      length = kRedacted.size();
    }
    start += length;
  }
  return text;
}

std::string comment_on_redacted(std::span<const std::string> arguments) {
  std::vector<std::string> secrets;
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    if (arguments[i].find(kRedacted) == std::string::npos) continue;
    const std::string secret = arguments[i - 1] == "--pass" ? "the password" : "the key";
    if (std::ranges::count(secrets, secret) == 0) secrets.push_back(secret);
  }
  if (secrets.empty()) return {};
  return fmt::format("  # supply {} again in place of {}", fmt::join(secrets, " and "), kRedacted);
}

}  // namespace rc1000
