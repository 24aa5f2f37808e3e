#include "models/fpga/logic/design.h"

#include <dlfcn.h>
#include <elf.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <bit>
#include <cstring>
#include <fstream>
#include <map>
#include <vector>

namespace rc1000::fpga {
namespace {

// Version 1 of the ABI has at least this much. What an older file lacks counts as zero.
constexpr std::size_t kLeastDescriptorBytes = offsetof(rc1000_design, verilog) + sizeof(void*);

struct Loaded {
  std::shared_ptr<void> library;
  rc1000_design design{};
  rc1000_design in_rtl_shell{};
};

// dlopen() knows a library by its path, and would give the old design for a file that has been
// built again. So each new file at a path is opened under a spelling of its own: dir/./file,
// dir/././file.
std::string spelling_of(const std::filesystem::path& file) {
  static std::map<std::filesystem::path, std::vector<ino_t>> seen;
  const std::filesystem::path path = std::filesystem::canonical(file);
  struct stat status{};
  stat(path.c_str(), &status);
  std::vector<ino_t>& versions = seen[path];
  if (versions.empty() || versions.back() != status.st_ino) versions.push_back(status.st_ino);
  std::filesystem::path spelling = path.parent_path();
  for (std::size_t version = 1; version < versions.size(); ++version) spelling /= ".";
  return spelling / path.filename();
}

// dlopen() maps a file without looking at its length, and the process dies on the missing pages.
// The section headers come last.
bool is_cut_short(const std::filesystem::path& file) {
  Elf64_Ehdr header{};
  std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header);
  return std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
         header.e_ident[EI_CLASS] == ELFCLASS64 &&
         header.e_shoff + std::uint64_t{header.e_shnum} * header.e_shentsize >
             std::filesystem::file_size(file);
}

// What keeps this simulator from running the design, or nothing.
std::string access_error_for(const rc1000_design& design) {
  if (design.abi != RC1000_DESIGN_ABI) {
    return fmt::format(
        "was built for version {} of the design ABI, and this is version {}; build it again",
        design.abi, RC1000_DESIGN_ABI);
  }
  if (design.size < kLeastDescriptorBytes) return "describes itself only in part";
  if (design.size > sizeof design) return "was built by a later version of rc1000; build it again";
  if (design.kind == RC1000_DESIGN_BOARD) return {};
  if (design.kind != RC1000_DESIGN_DATAPATH) return "is of a kind that this version cannot run";
  if (design.in_rtl_shell == nullptr) return "describes itself only in part";
  if (!std::has_single_bit(design.lanes) || design.lanes > RC1000_MAX_LANES) {
    return fmt::format("has {} lanes, and a datapath has 1, 2 or 4", design.lanes);
  }
  return {};
}

}  // namespace

Design load_design(const std::filesystem::path& file) {
  const auto refuse = [&file](const std::string& reason) {
    return bad_input("the design file {} {}", file.string(), reason);
  };
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored)) throw refuse("does not exist");
  if (!std::filesystem::is_regular_file(file, ignored)) throw refuse("is not a regular file");

  if (const auto ending = file.extension(); ending == ".v" || ending == ".sv") {
    throw refuse(fmt::format(
        "is Verilog source; build it first, with `rc1000 design build {} --top MODULE --out {}`",
        file.string(), std::filesystem::path(file).replace_extension(".so").string()));
  }
  if (is_cut_short(file)) throw refuse("is cut short; copy or build it again");

  void* handle = dlopen(spelling_of(file).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    throw refuse(
        fmt::format("cannot be loaded ({}); `rc1000 design build` makes design files", dlerror()));
  }
  const auto loaded = std::make_shared<Loaded>();
  loaded->library.reset(handle, dlclose);

  const auto entry =
      reinterpret_cast<decltype(&rc1000_design_entry)>(dlsym(handle, RC1000_DESIGN_ENTRY));
  const rc1000_design* design = entry != nullptr ? entry() : nullptr;
  if (design == nullptr) throw refuse("is a library, but not a design");
  if (const std::string access_error = access_error_for(*design); !access_error.empty()) {
    throw refuse(access_error);
  }
  std::memcpy(&loaded->design, design, design->size);
  if (design->kind == RC1000_DESIGN_DATAPATH) {
    std::memcpy(&loaded->in_rtl_shell, design->in_rtl_shell, design->size);
    loaded->design.in_rtl_shell = &loaded->in_rtl_shell;
  }
  return {loaded, &loaded->design};
}

Design at_its_pins(const Design& design) {
  return design->kind == RC1000_DESIGN_DATAPATH ? Design(design, design->in_rtl_shell) : design;
}

}  // namespace rc1000::fpga
