// Figures as tables and sentences, for the terminal and the page.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/table.h"
#include "sw/papers/figures.h"

namespace rc1000::papers {

// A row for each figure, under a heading. Columns are aligned as kFigureColumns says.
Table table_of(std::span<const Figure> figures);
inline constexpr std::string_view kFigureColumns = "lllrrrrl";

// Sentences. Figures that share a note have it once, under their table's name.
std::vector<std::string> notes_on(std::span<const Figure> figures);

// One sentence on how many are within their tolerance.
std::string tolerance_summary(const Reproduction& reproduction);

// With four digits, or five if it is large or the published value has them.
std::string format_figure(double value, double published);

}  // namespace rc1000::papers
