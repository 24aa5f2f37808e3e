#include "sw/papers/figures_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace rc1000::papers {
namespace {

std::string format_error(double share) {
  const std::string text = fmt::format("{:+.2f}%", 100 * share);
  return text.substr(1) == "0.00%" ? "0.00%" : text;
}

}  // namespace

std::string format_figure(double value, double published) {
  const bool needs_five = value >= 1000 || std::stod(fmt::format("{:.4g}", published)) != published;
  return fmt::format("{:.{}g}", value, needs_five ? 5 : 4);
}

Table table_of(std::span<const Figure> figures) {
  Table table = {{"Where", "Figure", "Unit", "Published", "Ours", "Error", "Allowed", "Kind", ""}};
  for (const Figure& figure : figures) {
    const std::string allowed = !figure.tolerance ? ""
                                : *figure.tolerance == 0
                                    ? "exact"
                                    : fmt::format("{:.3g}%", 100 * *figure.tolerance);
    table.push_back({figure.table, figure.name, figure.unit,
                     format_figure(figure.published, figure.published),
                     figure.simulated ? format_figure(*figure.simulated, figure.published) : "",
                     figure.error() ? format_error(*figure.error()) : "", allowed, figure.kind,
                     figure.is_ok() ? "" : "OUT OF TOLERANCE"});
  }
  return table;
}

std::vector<std::string> notes_on(std::span<const Figure> figures) {
  std::vector<std::string> notes;
  for (const Figure& figure : figures) {
    if (figure.note.empty() || &*std::ranges::find(figures, figure.note, &Figure::note) != &figure)
      continue;
    const bool is_shared = std::ranges::count(figures, figure.note, &Figure::note) > 1;
    notes.push_back(fmt::format("{}: {}.", is_shared ? figure.table : figure.name, figure.note));
  }
  return notes;
}

std::string tolerance_summary(const Reproduction& reproduction) {
  const auto& figures = reproduction.figures;
  const auto held =
      std::ranges::count_if(figures, [](const Figure& f) { return f.tolerance.has_value(); });
  const auto out = std::ranges::count(figures, false, &Figure::is_ok);
  if (out == 0) return fmt::format("All {} figures that have a tolerance are within it.", held);
  return fmt::format("Of the {} figures that have a tolerance, {} {} out of it.", held, out,
                     out == 1 ? "is" : "are");
}

}  // namespace rc1000::papers
