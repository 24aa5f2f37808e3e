#include "base/table.h"

#include <algorithm>

#include "base/quoting.h"

namespace rc1000 {

std::string format_table(Table table, std::string_view alignment) {
  std::vector<std::size_t> widths;
  for (auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = printable(row[i]);
      widths[i] = std::max(widths[i], row[i].size());
    }
  }
  std::string text;
  for (const auto& row : table) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      const bool left = alignment[std::min(i, alignment.size() - 1)] == 'l';
      line += (left ? row[i] + padding : padding + row[i]) + "   ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

}  // namespace rc1000
