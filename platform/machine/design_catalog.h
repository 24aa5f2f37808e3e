// Finds designs: the shipped ones by name, in the folder that is installed beside this code, and
// any other by its path.
#pragma once

#include <rc1000/design.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace rc1000::platform {

class Settings;

// Sorted.
std::vector<std::string> shipped_designs();

// The file need not exist.
std::filesystem::path design_file(const std::string& name_or_path);

// Throws an Error with RC1000_E_SETTING.
std::shared_ptr<const rc1000_design> open_design(const std::string& name_or_path);

// The sizes of key that a datapath takes, the smallest first.
std::vector<unsigned> key_bits(const rc1000_design& design);

// As open_design(), at the fidelity that the settings choose.
std::shared_ptr<const rc1000_design> open_design(const std::string& name_or_path,
                                                 const Settings& settings);

// Opens fpga.design in that way, and lowers fpga.core_clock to its rating unless the user has set
// that.
std::shared_ptr<const rc1000_design> settle_design(Settings& settings);

}  // namespace rc1000::platform
