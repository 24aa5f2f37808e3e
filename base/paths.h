// The dotted paths that name components and signals, such as node0.board.fpga.lane2.
#pragma once

#include <string_view>
#include <vector>

namespace rc1000 {

// Splits a path at its dots. A part that contains a dot is written as a Verilog escaped identifier,
// between a backslash and a space. The result keeps the backslash.
std::vector<std::string_view> parts_of(std::string_view path);

// Whether the pattern's parts appear consecutively anywhere in the path. Case is ignored, and *
// matches any characters within a part. "lane2", "fpga.lane*" and "board" all match
// node0.board.fpga.lane2.
bool path_matches(std::string_view pattern, std::string_view path);

// The items of a list that is separated by commas or spaces.
std::vector<std::string_view> items_of(std::string_view list);

}  // namespace rc1000
