#include "traces/wave/wave_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/paths.h"

namespace rc1000::traces {

std::string Declaration::range_text() const {
  if (range) return fmt::format("[{}:{}]", range->first, range->second);
  return is_real || bits == 1 ? "" : fmt::format("[{}:0]", bits - 1);
}

void WaveFile::declare(std::span<const Declaration> declarations) {
  using Scope = std::vector<std::string_view>;
  std::multimap<Scope, const Declaration*> by_scope;
  for (const Declaration& declaration : declarations) {
    Scope scope = parts_of(declaration.path);
    scope.pop_back();
    by_scope.emplace(std::move(scope), &declaration);
  }

  Scope open;
  const auto move_into = [&](const Scope& scope) {
    const std::size_t shared = std::ranges::mismatch(open, scope).in1 - open.begin();
    for (; open.size() > shared; open.pop_back()) leave_scope();
    while (open.size() < scope.size())
      enter_scope(std::string(open.emplace_back(scope[open.size()])));
  };
  for (const auto& [scope, declaration] : by_scope) {
    move_into(scope);
    const std::string name(parts_of(declaration->path).back());
    const std::string range = declaration->range_text();
    add_variable(range.empty() ? name : fmt::format("{} {}", name, range), *declaration);
  }
  move_into({});
}

}  // namespace rc1000::traces
