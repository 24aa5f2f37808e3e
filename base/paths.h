// The dotted paths that name components and signals, such as node0.board.fpga.lane2.
#pragma once

#include <string_view>
#include <vector>

namespace rc1000 {

// A part with a dot in it is written as Verilog's escaped identifiers are: between a backslash and
// a space. It keeps the backslash.
std::vector<std::string_view> parts_of(std::string_view path);

// Whether the pattern's parts appear anywhere in the path, in a row. Case does not matter, and * is
// any run of characters within a part. So "lane2", "fpga.lane*" and "board" all match the above.
bool path_matches(std::string_view pattern, std::string_view path);

// The items of a list that is separated by commas or spaces.
std::vector<std::string_view> items_of(std::string_view list);

}  // namespace rc1000
