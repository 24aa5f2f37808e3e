// Builds a design file from Verilog, with a CMake project of one rc1000_add_design() call. A design
// file is a shared library with the Verilated RTL, which the simulated FPGA loads.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/observer.h"

namespace rc1000::explore {

struct DesignRequest {
  struct Assignment {
    std::string name;
    std::string value;
  };

  std::string name;
  std::string top;
  std::string description;
  std::vector<std::filesystem::path> sources;
  std::vector<std::filesystem::path> include_folders;
  std::vector<Assignment> defines;
  std::vector<Assignment> parameters;
  bool uses_shipped_rtl = false;
  std::optional<unsigned> cipher;  // one of RC1000_CIPHER_*
  std::vector<unsigned> key_bits;
  std::optional<std::uint64_t> rated_clock_hz;
};

// Throws Error if `text` has a character that a CMake list cannot contain. `label` names the value
// in the message.
void check_cmake_value(std::string_view label, const std::string& text);

// Returns the contents of the design file. The tools' messages go to the observer's log. Throws
// Error.
std::string build_design(const DesignRequest& request, Observer& observer);

}  // namespace rc1000::explore
