#include "platform/compiler/corrections.h"

#include <fmt/core.h>

#include <regex>

#include "base/text.h"

namespace rc1000::platform {

// Instructions still need the original structures, so the constants get padded copies of them.
std::string with_padded_vectors(const std::string& assembly) {
  if (assembly.find("<3 x ") == std::string::npos) return assembly;
  const std::regex elements(R"(<3 x (\w+)> <([^>]*)>)");
  const std::regex type("<3 x ");
  const std::regex structure(R"(%(struct|union)\.)");
  std::string corrected;
  for (std::string line : split_lines(assembly)) {
    const bool is_type = line.starts_with("%struct.") || line.starts_with("%union.");
    if (is_type) corrected += line + '\n';
    if (is_type || line.starts_with('@')) {
      // The text of a string is left alone. It is at the odd positions between quotes.
      std::string changed;
      for (std::size_t start = 0, part = 0; start < line.size(); ++part) {
        const std::size_t end = std::min(line.find('"', start), line.size() - 1) + 1;
        std::string text = line.substr(start, end - start);
        if (part % 2 == 0) {
          text = std::regex_replace(text, elements, "<4 x $1> <$2, $1 zeroinitializer>");
          text =
              std::regex_replace(std::regex_replace(text, type, "<4 x "), structure, "%padded.$1.");
        }
        changed += text;
        start = end;
      }
      line = changed;
    }
    corrected += line + '\n';
  }
  return corrected;
}

std::string with_masked_rotations(const std::string& ptx) {
  if (ptx.find("%amt2") == std::string::npos) return ptx;
  std::string corrected = ptx;
  for (const unsigned bits : {32, 64}) {
    const std::regex shifts(fmt::format(
        R"((sh[lr]\.b{0}\s+%lhs, %\w+), (%r\d+);\s+sub\.[su]32\s+%amt2, {0}, %r\d+;)", bits));
    corrected = std::regex_replace(
        corrected, shifts,
        fmt::format("and.b32 %amt2, $2, {}; $1, %amt2; sub.s32 %amt2, {}, %amt2;", bits - 1, bits));
  }
  return corrected;
}

}  // namespace rc1000::platform
