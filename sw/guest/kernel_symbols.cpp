#include "sw/guest/kernel_symbols.h"

#include <elf.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <sstream>
#include <vector>

#include "base/text.h"

namespace rc1000::guest {

std::string elf_from_kallsyms(const std::string& kallsyms) {
  enum Section : Elf64_Half { kNone, kText, kSymbols, kNames, kSections };
  using namespace std::string_literals;
  std::string names = "\0.text\0.symtab\0.strtab\0"s;
  std::vector<Elf64_Sym> symbols(1);
  Elf64_Addr first = UINT64_MAX;
  Elf64_Addr last = 0;
  for (const std::string& line : split_lines(kallsyms)) {
    std::istringstream words(line);
    Elf64_Addr address = 0;
    std::string type;
    std::string name;
    std::string module;
    words >> std::hex >> address >> type >> name >> module;
    if (address == 0 || !module.empty() || (lowered(type) != "t" && type != "W")) continue;
    symbols.push_back({static_cast<Elf64_Word>(names.size()), ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                       0, kText, address, 0});
    names += name + '\0';
    first = std::min(first, address);
    last = std::max(last, address);
  }
  if (symbols.size() == 1) return {};

  const auto name_of = [&names](const char* name) {
    return static_cast<Elf64_Word>(names.find(name));
  };
  const std::size_t symbols_at = sizeof(Elf64_Ehdr) + kSections * sizeof(Elf64_Shdr);
  const std::size_t symbol_bytes = symbols.size() * sizeof(Elf64_Sym);
  const Elf64_Ehdr header{
      .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
      .e_type = ET_EXEC,
      .e_machine = EM_X86_64,
      .e_version = EV_CURRENT,
      .e_shoff = sizeof header,
      .e_ehsize = sizeof header,
      .e_shentsize = sizeof(Elf64_Shdr),
      .e_shnum = kSections,
      .e_shstrndx = kNames};
  const std::array<Elf64_Shdr, kSections> sections = {
      {{},
       {name_of(".text"), SHT_NOBITS, SHF_ALLOC | SHF_EXECINSTR, first, 0, last - first + 1},
       {name_of(".symtab"), SHT_SYMTAB, 0, 0, symbols_at, symbol_bytes, kNames, 1, 0,
        sizeof(Elf64_Sym)},
       {name_of(".strtab"), SHT_STRTAB, 0, 0, symbols_at + symbol_bytes, names.size()}}};
  std::string file(symbols_at + symbol_bytes, '\0');
  std::memcpy(file.data(), &header, sizeof header);
  std::memcpy(&file[sizeof header], sections.data(), sizeof sections);
  std::memcpy(&file[symbols_at], symbols.data(), symbol_bytes);
  return file + names;
}

}  // namespace rc1000::guest
