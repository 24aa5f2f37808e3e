// Generates the manual page and shell completions from the definition of the command line.
#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

namespace rc1000::cli {

// In the macros of man(7).
std::string manual_page(const CLI::App& app);

// What may stand for the last word of `line`, or for its part after the last "=". None means a
// file.
std::vector<std::string> completions(const CLI::App& app, const std::string& line);

}  // namespace rc1000::cli
