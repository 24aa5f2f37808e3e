// Generates the manual page and shell completions from the definition of the command line.
#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

namespace rc1000::cli {

// Returns the manual page, in man(7) format.
std::string manual_page(const CLI::App& app);

// Returns the completions of the last word of `line`, or of its part after the last "=". If there
// are none, the shell completes a file name.
std::vector<std::string> completions(const CLI::App& app, const std::string& line);

}  // namespace rc1000::cli
