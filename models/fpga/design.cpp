#include "models/fpga/design.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <bit>

namespace rc1000::fpga {
namespace {

// What keeps this simulator from running the design, or nothing.
std::string objection_to(const rc1000_design& design) {
  if (design.abi != RC1000_DESIGN_ABI || design.size < sizeof(rc1000_design)) {
    return fmt::format(
        "was built for version {} of the design ABI, and this is version {}; build "
        "it again",
        design.abi, RC1000_DESIGN_ABI);
  }
  if (design.kind != RC1000_DESIGN_DATAPATH) return "is of a kind that this version cannot run";
  if (!std::has_single_bit(design.lanes) || design.lanes > RC1000_MAX_LANES) {
    return fmt::format("has {} lanes, and a datapath has 1, 2 or 4", design.lanes);
  }
  return {};
}

}  // namespace

Design load_design(const std::filesystem::path& file) {
  const auto refuse = [&file](const std::string& reason) {
    return DesignError(fmt::format("the design file {} {}", file.string(), reason));
  };
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored)) throw refuse("does not exist");
  if (!std::filesystem::is_regular_file(file, ignored)) throw refuse("is not a regular file");

  // With no slash in the name, dlopen would search the library path.
  void* handle = dlopen(std::filesystem::absolute(file).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw refuse(fmt::format("cannot be loaded ({})", dlerror()));
  const std::shared_ptr<void> library(handle, dlclose);

  const auto entry =
      reinterpret_cast<decltype(&rc1000_design_entry)>(dlsym(handle, RC1000_DESIGN_ENTRY));
  const rc1000_design* design = entry != nullptr ? entry() : nullptr;
  if (design == nullptr) throw refuse("is a library, but not a design");
  if (const std::string objection = objection_to(*design); !objection.empty()) {
    throw refuse(objection);
  }
  return {library, design};
}

}  // namespace rc1000::fpga
