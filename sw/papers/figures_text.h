// Figures as tables and sentences, for the terminal and the page.
#pragma once

#include "sw/cli/console.h"
#include "sw/cli/reproduce/figures.h"

namespace rc1000::cli {

// A row for each figure, under a heading. Columns are aligned as kFigureColumns says.
Table table_of(std::span<const Figure> figures);
inline constexpr std::string_view kFigureColumns = "lllrrrrl";

// Sentences. Figures that share a note have it once, under their table's name.
std::vector<std::string> notes_on(std::span<const Figure> figures);

// One sentence on how many are within their tolerance.
std::string tally_of(const Reproduction& reproduction);

// With four digits, or five if it is large or the published value has them.
std::string format_figure(double value, double published);

}  // namespace rc1000::cli
