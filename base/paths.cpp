#include "base/paths.h"

#include <fnmatch.h>

#include <algorithm>
#include <string>

#include "base/text.h"

namespace rc1000 {
namespace {

bool part_matches(std::string_view part, std::string_view pattern) {
  std::string glob;  // brackets are part of a name, as in g_lane[2]
  for (const char c : pattern)
    glob += c == '[' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return fnmatch(glob.c_str(), std::string(part).c_str(), FNM_CASEFOLD) == 0;
}

}  // namespace

std::vector<std::string_view> parts_of(std::string_view path) {
  std::vector<std::string_view> parts;
  while (!path.empty()) {
    const std::size_t escaped = path.starts_with('\\') ? path.find(' ') : 0;
    const std::string_view part = path.substr(0, path.find('.', escaped));
    if (!part.empty()) parts.push_back(escaped != 0 ? part.substr(0, escaped) : part);
    path.remove_prefix(std::min(part.size() + 1, path.size()));
  }
  return parts;
}

bool path_matches(std::string_view pattern, std::string_view path) {
  const std::vector<std::string_view> parts = parts_of(path);
  return !std::ranges::search(parts, parts_of(pattern), part_matches).empty();
}

std::vector<std::string_view> items_of(std::string_view list) {
  return split_list(list, ", \t\u00a0");  // also splits at each byte of a no-break space
}

}  // namespace rc1000
