// Text tables with aligned columns.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rc1000 {

// `alignment` has l or r for each column, and its last letter applies to the rest. Cells are made
// printable().
using Table = std::vector<std::vector<std::string>>;
std::string format_table(Table table, std::string_view alignment = "l");

}  // namespace rc1000
