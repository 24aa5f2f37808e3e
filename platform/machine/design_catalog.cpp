#include "platform/machine/design_catalog.h"

#include <algorithm>
#include <filesystem>

#include "base/bits.h"
#include "base/error.h"
#include "base/text.h"
#include "models/fpga/logic/design.h"
#include "platform/machine/installation.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {
namespace {

namespace fs = std::filesystem;

constexpr const char* kExtension = ".so";

fs::path designs_folder() {
  return library_folder() / "rc1000/designs";
}

}  // namespace

std::vector<std::string> shipped_designs() {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(designs_folder(), ignored)) {
    if (entry.path().extension() == kExtension) names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

fs::path design_file(const std::string& name_or_path) {
  if (is_design_path(name_or_path)) return name_or_path;
  return designs_folder() / (lowered(name_or_path) + kExtension);
}

fpga::Design open_design(const std::string& name_or_path) {
  // In a settings file, \n and \t in such a path have already become control characters.
  if (std::error_code ignored; name_or_path.find_first_of("\\\b\f\n\r\t") != std::string::npos &&
                               !fs::exists(name_or_path, ignored)) {
    throw bad_input(
        "the design {} does not exist, and looks like a Windows path; write it with forward "
        "slashes in place of backslashes, as it is on Linux",
        name_or_path);
  }
  if (!is_design_path(name_or_path)) {
    const std::vector<std::string> names = shipped_designs();
    const std::string name = lowered(name_or_path);
    if (std::ranges::find(names, name) == names.end()) {
      if (std::error_code ignored; fs::is_regular_file(name_or_path, ignored)) {
        throw bad_input("there is no design called \"{0}\"; for that file, write ./{0}",
                        name_or_path);
      }
      if (!names.empty() && name.find(' ') == std::string::npos &&
          std::string_view(RC1000_SHIPPED_DESIGNS).find(" " + name + " ") !=
              std::string_view::npos) {
        throw bad_input(
            "the design {} is not built yet; run ./dev build, or build the CMake target "
            "rc1000_designs",
            name);
      }
      throw bad_input(
          "there is no design called \"{}\"{}", name_or_path,
          names.empty() ? " in " + designs_folder().string() : suggestion_or_list(name, names));
    }
  }
  return fpga::load_design(design_file(name_or_path));
}

std::vector<unsigned> key_bits(const rc1000_design& design) {
  std::vector<unsigned> bits;
  for (unsigned size = RC1000_KEY_128; size <= RC1000_KEY_256; ++size) {
    if (has_bit(design.key_sizes, size)) bits.push_back(8 * RC1000_KEY_BYTES(size));
  }
  return bits;
}

fpga::Design open_design(const std::string& name_or_path, const Settings& settings) {
  const fpga::Design design = open_design(name_or_path);
  if (is_fast(settings) && design->kind == RC1000_DESIGN_DATAPATH &&
      (design->cipher != RC1000_CIPHER_AES || design->key_sizes == 0)) {
    throw bad_input(
        "the design {} does not declare AES, so OpenSSL cannot replace it at the fast "
        "fidelity; use cycle",
        design->name);
  }
  if (design->interfaces == nullptr &&
      (settings.text("fpga.initial") != "zero" || !settings.text("fpga.plusargs").empty())) {
    throw bad_input(
        "the design {} was built before fpga.initial and fpga.plusargs existed; build it again",
        design->name);
  }
  return settings.text("simulation.fidelity") == "pin" ? fpga::as_board_design(design) : design;
}

fpga::Design settle_design(Settings& settings) {
  constexpr std::string_view kClock = "fpga.core_clock";
  fpga::Design design = open_design(settings.text("fpga.design"), settings);
  if (!settings.is_set(kClock) && design->rated_clock_hz < settings.number(kClock)) {
    settings.set_default(kClock, format_quantity(design->rated_clock_hz, Dimension::kFrequency));
  }
  return design;
}

}  // namespace rc1000::platform
