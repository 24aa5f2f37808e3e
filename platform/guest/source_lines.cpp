#include "platform/guest/source_lines.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <span>

#include "base/at_exit.h"

namespace rc1000::platform {
namespace {

struct SourcePlace {
  std::string_view file;
  int line = 0;
};

// Removes `prefix` and the hexadecimal number that follows it from `text`.
std::optional<std::uint64_t> take_hex(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return std::nullopt;
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin() + prefix.size(), text.end(), value, 16);
  text = {end, text.end()};
  return error == std::errc() ? std::optional(value) : std::nullopt;
}

// build_module.sh compiles in a tree of folders of this name.
bool is_kernel_header(std::string_view file) {
  const auto is_in = [file](std::string_view folder) { return file.find(folder) != file.npos; };
  return !is_in("/_/") && (is_in("include/linux/") || is_in("/asm/") || is_in("/asm-generic/") ||
                           is_in("include/crypto/") || is_in("include/vdso/"));
}

std::string name_in_module(std::string_view file) {
  constexpr std::string_view kTree = "/_/module/";
  const std::size_t at = file.rfind(kTree);
  const std::filesystem::path path(at == std::string_view::npos ? file
                                                                : file.substr(at + kTree.size()));
  return at == std::string_view::npos ? path.filename() : path.lexically_normal();
}

// Two files may each have a static function of one name, so the size is compared too.
std::optional<Dwarf_Addr> address_of(Dwfl_Module* module, const KernelSymbol& wanted) {
  std::optional<Dwarf_Addr> best;
  std::uint64_t least_padding = UINT64_MAX;
  for (int index = 0; index < dwfl_module_getsymtab(module); ++index) {
    GElf_Sym symbol{};
    GElf_Addr start = 0;
    const char* name =
        dwfl_module_getsym_info(module, index, &symbol, &start, nullptr, nullptr, nullptr);
    if (name == nullptr || wanted.function != name || GELF_ST_TYPE(symbol.st_info) != STT_FUNC ||
        wanted.size - symbol.st_size >= least_padding) {
      continue;
    }
    least_padding = wanted.size - symbol.st_size;
    best = start + wanted.offset;
  }
  return best;
}

// Whether this is a function such as `static inline u32 my_read()`, which does little more than
// make the call at `line`. Its caller's line says more.
bool is_accessor(Dwarf_Die& function, int line) {
  constexpr int kMaxLinesBeforeCall = 3;
  Dwarf_Attribute attribute{};
  Dwarf_Word kind = 0;
  int first_line = 0;
  dwarf_formudata(dwarf_attr_integrate(&function, DW_AT_inline, &attribute), &kind);
  return kind == DW_INL_declared_inlined && dwarf_decl_line(&function, &first_line) == 0 &&
         line - first_line <= kMaxLinesBeforeCall;
}

// The address's own line, and then the call of each inline function around it.
std::vector<SourcePlace> places_of(Dwfl_Module* module, Dwarf_Addr address) {
  Dwarf_Addr bias = 0;
  Dwarf_Die* unit = dwfl_module_addrdie(module, address, &bias);
  Dwfl_Line* row = dwfl_module_getsrc(module, address);
  Dwarf_Files* files = nullptr;
  if (unit == nullptr || row == nullptr || dwarf_getsrcfiles(unit, &files, nullptr) != 0) return {};
  int line = 0;
  const char* file = dwfl_lineinfo(row, nullptr, &line, nullptr, nullptr, nullptr);
  std::vector<SourcePlace> places = {{file != nullptr ? file : "", line}};

  // dwarf_getscopes() continues in an inline function's definition, and not in its caller.
  Dwarf_Die* innermost = nullptr;
  Dwarf_Die* scopes = nullptr;
  const AtExit release([&] {
    std::free(innermost);
    std::free(scopes);
  });
  if (dwarf_getscopes(unit, address - bias, &innermost) <= 0) return places;
  const int count = std::max(dwarf_getscopes_die(innermost, &scopes), 0);
  for (Dwarf_Die& scope : std::span(scopes, count)) {
    const auto number = [&scope](unsigned name) {
      Dwarf_Attribute attribute{};
      Dwarf_Word value = 0;
      dwarf_formudata(dwarf_attr(&scope, name, &attribute), &value);
      return value;
    };
    if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine) continue;
    const char* caller = dwarf_filesrc(files, number(DW_AT_call_file), nullptr, nullptr);
    if (caller == nullptr) continue;
    if (is_accessor(scope, places.back().line)) places.pop_back();
    places.push_back({caller, static_cast<int>(number(DW_AT_call_line))});
  }
  return places;
}

}  // namespace

std::optional<KernelSymbol> KernelSymbol::find_in(std::string_view text) {
  const std::size_t plus = text.find("+0x");
  if (plus == std::string_view::npos) return std::nullopt;
  const std::size_t start = text.find_last_of(" :", plus) + 1;
  std::string_view rest = text.substr(plus);
  const auto offset = take_hex(rest, "+0x");
  const auto size = take_hex(rest, "/0x");
  const std::size_t end = rest.find(']');
  if (!offset || !size || !rest.starts_with(" [") || end == std::string_view::npos)
    return std::nullopt;
  return KernelSymbol{std::string(text.substr(start, plus - start)), *offset, *size,
                      std::string(rest.substr(2, end - 2))};
}

std::string module_name_of(const std::filesystem::path& file) {
  std::string name = file.filename();
  name.resize(std::min(name.size(), name.find('.')));
  std::ranges::replace(name, '-', '_');
  return name;
}

SourceLines::SourceLines(const std::vector<std::filesystem::path>& modules) {
  for (const std::filesystem::path& file : modules)
    modules_.try_emplace(module_name_of(file), Module{file});
}

Dwfl_Module* SourceLines::open(const std::string& name) {
  // Only the module's own file is read. The library's default would also ask a debuginfod server.
  static constexpr Dwfl_Callbacks kCallbacks{
      .find_debuginfo = [](Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*, const char*,
                           GElf_Word, char**) { return -1; },
      .section_address = dwfl_offline_section_address};
  const auto found = modules_.find(name);
  if (found == modules_.end()) return nullptr;
  Module& module = found->second;
  if (!module.session) {
    module.session = {dwfl_begin(&kCallbacks), dwfl_end};
    module.contents =
        dwfl_report_offline(module.session.get(), name.c_str(), module.file.c_str(), -1);
    dwfl_report_end(module.session.get(), nullptr, nullptr);
  }
  return module.contents;
}

Cause SourceLines::line_of(const KernelSymbol& symbol, bool is_return_address) {
  Dwfl_Module* module = open(symbol.module);
  const auto address = module != nullptr ? address_of(module, symbol) : std::nullopt;
  if (!address) return {};
  for (const auto& [file, line] : places_of(module, *address - (is_return_address ? 1 : 0))) {
    if (line != 0 && !is_kernel_header(file))
      return {.file = files_.insert(name_in_module(file)).first->c_str(), .line = line};
  }
  return {};
}

}  // namespace rc1000::platform
