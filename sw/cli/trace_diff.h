// Prints how two traces differ.
#pragma once

#include <string>

namespace rc1000::cli {

void print_trace_diff(const std::string& first, const std::string& second, bool as_json);

}  // namespace rc1000::cli
