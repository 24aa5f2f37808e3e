// Formats a paper's figures (published and simulated numbers) for the terminal and the HTML page.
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

// Returns a sentence for each note. A note that several figures share appears once, labelled with
// their table's name.
std::vector<std::string> notes_on(std::span<const Figure> figures);

// One sentence on how many are within their tolerance.
std::string tolerance_summary(const Reproduction& reproduction);

// Formats with four significant digits, or five if `value` is at least 1000 or `published` needs
// more than four.
std::string format_figure(double value, double published);

}  // namespace rc1000::papers
