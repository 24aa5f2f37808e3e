// The options of `rc1000 design build`, checked and turned into a call of rc1000_add_design().
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sw/cli/options.h"

namespace rc1000::cli {

struct DesignRequest {
  std::string name;
  // The folders of the sources and for includes, as they were typed. CMake and make give meanings
  // to many characters, so the call knows the nth as folder_link(n).
  std::vector<std::filesystem::path> folders;
  std::string call;
};

std::string folder_link(std::size_t number);

// Throws what is wrong as bad input.
DesignRequest read_design_request(const Options& options);

}  // namespace rc1000::cli
