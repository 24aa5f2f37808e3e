// Finds design files (shared libraries that contain Verilated RTL). A shipped design is found by
// name, in a folder that is installed beside this code. Any other design is found by its path.
#pragma once

#include <rc1000/design.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace rc1000::platform {

class Settings;

// Returns the names of the shipped designs, sorted.
std::vector<std::string> shipped_designs();

// Returns the path of a design's file, which need not exist.
std::filesystem::path design_file(const std::string& name_or_path);

// Loads a design. Throws an Error with RC1000_E_SETTING.
std::shared_ptr<const rc1000_design> open_design(const std::string& name_or_path);

// Returns the cipher key sizes, in bits, that a datapath supports, the smallest first.
std::vector<unsigned> key_bits(const rc1000_design& design);

// Loads a design for use at the fidelity that simulation.fidelity selects.
std::shared_ptr<const rc1000_design> open_design(const std::string& name_or_path,
                                                 const Settings& settings);

// Loads fpga.design at that fidelity. Unless the user has set fpga.core_clock, also lowers that
// setting to the design's rated clock if it is higher.
std::shared_ptr<const rc1000_design> settle_design(Settings& settings);

}  // namespace rc1000::platform
