// Loads a design file and checks that it is compatible with this simulator.
#include "models/fpga/logic/design.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>

#include "base/files.h"
#include "base/shared_library.h"

namespace rc1000::fpga {
namespace {

// The smallest descriptor in version 1 of the ABI. Members that an older file lacks are read as
// zero.
constexpr std::size_t kMinDescriptorBytes = offsetof(rc1000_design, verilog) + sizeof(void*);

struct Loaded;

struct LoadedDesign : rc1000_design {
  const Loaded* file = nullptr;
};

struct Loaded {
  SharedLibrary library;
  std::string contents;  // of the file; only for unshared()
  LoadedDesign design{};
  LoadedDesign in_rtl_shell{};
};

// Returns the reason why this simulator cannot run the design, or an empty string.
std::string incompatibility_of(const rc1000_design& design) {
  if (design.abi != RC1000_DESIGN_ABI) {
    return fmt::format(
        "was built for version {} of the design ABI, and this is version {}; build it again",
        design.abi, RC1000_DESIGN_ABI);
  }
  if (design.size < kMinDescriptorBytes) return "has an incomplete design descriptor";
  if (design.size > sizeof design) return "was built by a later version of rc1000; build it again";
  if (design.kind == RC1000_DESIGN_BOARD || design.kind == RC1000_DESIGN_BUS) return {};
  if (design.kind != RC1000_DESIGN_DATAPATH) return "is of a kind that this version cannot run";
  if (design.in_rtl_shell == nullptr) return "has an incomplete design descriptor";
  if (!std::has_single_bit(design.lanes) || design.lanes > RC1000_MAX_LANES) {
    return fmt::format("has {} lanes, and a datapath has 1, 2 or 4", design.lanes);
  }
  return {};
}

std::shared_ptr<Loaded> open_descriptor(const SharedLibrary& library) {
  const auto entry = library.function<decltype(rc1000_design_entry)>(RC1000_DESIGN_ENTRY);
  const rc1000_design* design = entry != nullptr ? entry() : nullptr;
  if (design == nullptr) throw library.error("is a library, but not a design");
  if (const std::string reason = incompatibility_of(*design); !reason.empty()) {
    throw library.error(reason);
  }
  auto loaded = std::make_shared<Loaded>(Loaded{library});
  std::memcpy(static_cast<rc1000_design*>(&loaded->design), design, design->size);
  if (design->kind == RC1000_DESIGN_DATAPATH) {
    std::memcpy(static_cast<rc1000_design*>(&loaded->in_rtl_shell), design->in_rtl_shell,
                design->size);
    loaded->design.in_rtl_shell = &loaded->in_rtl_shell;
  }
  loaded->design.file = loaded->in_rtl_shell.file = loaded.get();
  return loaded;
}

}  // namespace

Design load_design(const std::filesystem::path& file) {
  if (const auto ending = file.extension(); ending == ".v" || ending == ".sv") {
    throw bad_input(
        "the design file {0} is Verilog source; build it first, with `rc1000 design build {0} "
        "--top MODULE --out {1}`",
        file.string(), std::filesystem::path(file).replace_extension(".so").string());
  }
  const auto loaded =
      open_descriptor({file, "the design file", "`rc1000 design build` makes design files"});
  if (loaded->design.has_dpi != 0) loaded->contents = read_file(file);
  return {loaded, &loaded->design};
}

Design unshared(Design design) {
  if (design->has_dpi == 0) return design;
  const Loaded& original = *static_cast<const LoadedDesign&>(*design).file;
  const auto copy = open_descriptor(original.library.load_again(original.contents));
  return {copy, design.get() == &original.design ? &copy->design : &copy->in_rtl_shell};
}

Design as_board_design(const Design& design) {
  return design->kind == RC1000_DESIGN_DATAPATH ? Design(design, design->in_rtl_shell) : design;
}

}  // namespace rc1000::fpga
