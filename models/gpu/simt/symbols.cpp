#include "models/gpu/simt/symbols.h"

#include <cxxabi.h>

#include <cstring>
#include <memory>

#include "base/error.h"
#include "base/ratio.h"

namespace rc1000::simt {
namespace {

// Adds a variable at the end of a memory, and returns its offset.
std::uint32_t append_variable(const ptx::Variable& variable, std::uint32_t& used,
                              std::uint32_t capacity, const char* memory) {
  const std::uint64_t offset = divide_up(used, variable.alignment) * variable.alignment;
  if (offset + variable.bytes > capacity) {
    throw Error(RC1000_E_UNSUPPORTED, "the kernel needs {} bytes of {}, and the limit is {}",
                offset + variable.bytes, memory, capacity);
  }
  used = offset + variable.bytes;
  return offset;
}

}  // namespace

Symbols::Symbols(const ptx::Module& module, const ptx::Function& entry, Kernel& kernel)
    : module_(module), kernel_(kernel) {
  if (entry.parameters > kMaxParameters)
    throw Error(RC1000_E_UNSUPPORTED, "a kernel can have at most {} arguments", kMaxParameters);
  Symbol block{.name = "the arguments", .space = Space::kParameter};
  for (std::size_t i = 0; i < entry.parameters; ++i) {
    const ptx::Variable& variable = entry.variables[i];
    if (variable.points_to && variable.bytes != sizeof(Address))
      throw Error(RC1000_E_UNSUPPORTED, "a pointer must have {} bytes", sizeof(Address));
    kernel.parameters.push_back(
        {.points_to = variable.points_to,
         .bytes = variable.bytes,
         .offset = append_variable(variable, block.bytes, kMaxParameterBytes, "arguments")});
  }
  kernel.symbols.push_back(std::move(block));
}

Address Symbols::of_parameter(std::size_t index) const {
  return address_of_symbol(0) + kernel_.parameters[index].offset;
}

std::uint32_t Symbols::reserve(Space space, const ptx::Variable& variable) {
  if (space == Space::kShared)
    return append_variable(variable, kernel_.shared_bytes, kMaxSharedBytes, "local memory");
  if (space == Space::kPrivate)
    return append_variable(variable, kernel_.private_bytes, kMaxPrivateBytes, "private memory");
  return append_variable(variable, constant_bytes_, kMaxConstantBytes, "constant memory");
}

Address Symbols::of(const ptx::Variable& variable, const ptx::Function* owner) {
  const std::size_t index = kernel_.symbols.size();
  const auto [place, is_new] = placed_.try_emplace(
      {owner, variable.unit, variable.name, variable.bytes}, address_of_symbol(index));
  if (!is_new) return place->second;
  if (index == kMaxSymbols)
    throw Error(RC1000_E_UNSUPPORTED, "a kernel can use at most {} variables in memory",
                kMaxSymbols);

  // A call's arguments are in private memory. OpenCL 1.2 has no writable global variables.
  Space space = variable.space == Space::kParameter ? Space::kPrivate : variable.space;
  if (space == Space::kGlobal) space = Space::kConstant;
  kernel_.symbols.push_back({space == Space::kPrivate
                                 ? "private memory"
                                 : fmt::format("`{}`", source_name(variable.name)),
                             space, variable.bytes, reserve(space, variable)});
  if (space != Space::kConstant) return place->second;

  std::vector<std::uint8_t> initial = variable.initial;
  initial.resize(variable.bytes);
  for (const auto& [position, name] : variable.references) {
    const ptx::Variable* target = module_.variable(name, variable.unit);
    if (target == nullptr) throw Error(RC1000_E_UNSUPPORTED, "`{}` is not defined", name);
    Address address = 0;
    std::memcpy(&address, &initial[position], sizeof address);
    address += of(*target, nullptr);
    std::memcpy(&initial[position], &address, sizeof address);
  }
  kernel_.symbols[index].initial = std::move(initial);
  return place->second;
}

std::string source_name(const std::string& symbol) {
  if (symbol.starts_with("_Z")) {
    const std::unique_ptr<char, decltype(&std::free)> plain(
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
    if (plain) return {plain.get(), std::strcspn(plain.get(), "(")};
  }
  // LLVM joins a function's name to that of its variable.
  constexpr std::string_view kSeparator = "_$_";
  const std::size_t at = symbol.rfind(kSeparator);
  return at == std::string::npos ? symbol : symbol.substr(at + kSeparator.size());
}

}  // namespace rc1000::simt
