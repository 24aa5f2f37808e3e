// Builds a design file from RTL, with the Python package cmake/package/rc1000_verilate. A design
// file is a shared library with the Verilated RTL, which the simulated FPGA loads.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/observer.h"

namespace rc1000::explore {

struct DesignRequest {
  using Paths = std::vector<std::filesystem::path>;
  using Texts = std::vector<std::string>;

  std::string name;
  std::string top;
  std::string description;
  std::filesystem::path design_file;  // where the result will be written; no source may be there
  Paths sources;
  Paths file_lists;
  Paths include_folders;
  Texts defines;  // these two are NAME=VALUE
  Texts parameters;
  bool uses_shipped_rtl = false;
  std::optional<unsigned> cipher;  // one of RC1000_CIPHER_*
  std::vector<unsigned> key_bits;
  std::optional<std::uint64_t> rated_clock_hz;
  bool shows_lint = false;
  bool has_coverage = false;
  std::string training_command;  // for profile-guided compilation; empty for none

  // For a bus design. They are checked against the top module's ports.
  Texts clocks;
  Texts resets;      // NAME=low or NAME=high
  Texts interrupts;  // NAME, NAME=low or NAME=high
  Texts buses;       // KIND:PREFIX
  Texts ties;        // PORT=VALUE
  Paths register_maps;
  bool has_word_addresses = false;
};

struct BuiltDesign {
  std::string contents;
  std::string connections;  // of a bus design's ports, as text for the user
};

// The tools' messages go to the observer's log. Throws Error.
BuiltDesign build_design(const DesignRequest& request, Observer& observer);

}  // namespace rc1000::explore
