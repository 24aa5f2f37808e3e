#include "models/gpu/ptx/module.h"

namespace rc1000::ptx {
namespace {

template <typename Definition>
const Definition* find_definition(const std::vector<Definition>& all, std::string_view name,
                                  unsigned unit) {
  const Definition* found = nullptr;
  for (const Definition& each : all) {
    if (each.name == name && (found == nullptr || each.unit == unit)) found = &each;
  }
  return found;
}

}  // namespace

std::optional<Space> space_named(std::string_view name) {
  if (name == "global") return Space::kGlobal;
  if (name == "const") return Space::kConstant;
  if (name == "shared") return Space::kShared;
  if (name == "local") return Space::kPrivate;
  if (name == "param") return Space::kParameter;
  return std::nullopt;
}

unsigned bytes_of_type(std::string_view name) {
  if (name.empty() || std::string_view("bsuf").find(name[0]) == std::string_view::npos) return 0;
  const std::string_view bits = name.substr(1);
  if (bits == "8") return name[0] == 'f' ? 0 : 1;
  return bits == "16" ? 2 : bits == "32" ? 4 : bits == "64" ? 8 : 0;
}

const Function* Module::function(std::string_view name, unsigned unit) const {
  return find_definition(functions, name, unit);
}

const Variable* Module::variable(std::string_view name, unsigned unit) const {
  return find_definition(variables, name, unit);
}

std::vector<const Function*> Module::kernels() const {
  std::vector<const Function*> found;
  for (const Function& function : functions) {
    if (function.is_kernel) found.push_back(&function);
  }
  return found;
}

}  // namespace rc1000::ptx
