// Reads settings from TOML, flattened to the same names and values that `--set` accepts.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace rc1000::platform {

struct TomlEntry {
  std::string key;  // the setting's full name, such as fpga.core_clock
  std::string text;
  unsigned line;
};

// Both throw an Error that names the file, and the line where there is one.
std::vector<TomlEntry> parse_toml(std::string_view toml, const std::string& name);
std::vector<TomlEntry> read_toml(const std::filesystem::path& file);

// A TOML string literal.
std::string toml_string(const std::string& text);

}  // namespace rc1000::platform
