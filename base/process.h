// What starting another program needs.
#pragma once

#include <string>
#include <vector>

namespace rc1000::cli {

// As exec() takes it. It points into `command`.
std::vector<char*> argument_vector(std::vector<std::string>& command);

bool is_on_path(const std::string& program);
std::size_t usable_cores();

}  // namespace rc1000::cli
