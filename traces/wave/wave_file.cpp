#include "traces/wave/wave_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "traces/paths.h"

namespace rc1000::traces {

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
    const unsigned bits = declaration->bits;
    add_variable(bits == 1 ? name : fmt::format("{} [{}:0]", name, bits - 1), *declaration);
  }
  move_into({});
}

}  // namespace rc1000::traces
