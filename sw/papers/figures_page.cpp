#include "sw/papers/figures_page.h"

#include <fmt/core.h>

#include <algorithm>

#include "sw/html/page.h"
#include "sw/papers/figures_text.h"

namespace rc1000::papers {
namespace {

constexpr const char* kKindsExplained =
    "<p><small><b>Derived</b>: from the RTL's cycles and a stated clock, with nothing fitted. "
    "<b>Calibrated</b>: a parameter was fitted to this very figure, so agreement proves little. "
    "<b>Predicted</b>: from parameters fitted to other figures. <b>Differs</b>: we get another "
    "value. "
    "<b>Input</b>: taken from the paper as given.</small></p>\n";

// One axis from zero, with a pair of bars for each figure.
std::string bars_svg(const std::vector<Figure>& figures) {
  constexpr double kLongestBar = 330;
  constexpr std::size_t kRowHeight = 44;
  double most = 0;
  for (const Figure& figure : figures) most = std::max({most, figure.published, *figure.simulated});

  const std::size_t height = kRowHeight * figures.size();
  std::string svg = fmt::format(
      "<svg viewBox='0 0 520 {0}' role=img aria-label='Published and simulated'>"
      "<path class=axis d='M130 0V{0}'/>",
      height);
  for (std::size_t row = 0; row < figures.size(); ++row) {
    const Figure& figure = figures[row];
    const std::size_t top = row * kRowHeight + 5;
    svg += fmt::format(
        "<text x=122 y={} text-anchor=end>{}</text>"
        "<text x=122 y={} text-anchor=end class=remark>{}</text>",
        top + 13, html::escape(figure.name.substr(0, figure.name.find(','))), top + 28,
        figure.kind);
    const auto add_bar = [&](const char* style, double value, std::size_t y) {
      const double length = std::max(1.0, kLongestBar * value / most);
      svg += fmt::format(
          "<rect class={} x=130 y={} width={:.1f} height=15 /><text x={:.1f} y={}>{}</text>", style,
          y, length, 136 + length, y + 12, format_figure(value, figure.published));
    };
    add_bar("published", figure.published, top);
    add_bar("simulated", *figure.simulated, top + 17);
  }
  return svg + "</svg>";
}

std::string chart_html(const Chart& chart, const std::vector<Figure>& figures) {
  std::map<std::string, std::vector<Figure>> by_unit;
  for (const Figure& figure : figures) {
    if (std::ranges::count(figure.charts, chart.name) > 0 && figure.simulated)
      by_unit[figure.unit].push_back(figure);
  }
  if (by_unit.empty()) return "";
  std::string html =
      fmt::format("<section{}><h3>{}</h3>\n<div class=row>\n",
                  by_unit.size() == 1 ? " class=half" : "", html::escape(chart.title));
  for (const auto& [unit, panel] : by_unit) {
    html += fmt::format(
        "<figure><figcaption><b>{}</b><span>Published in grey, and ours in blue below it</span>"
        "</figcaption>{}</figure>\n",
        html::escape(unit), bars_svg(panel));
  }
  return html + "</div></section>\n";
}

}  // namespace

std::string figures_page(std::span<const Reproduction> reproductions, const std::string& remark) {
  std::string body =
      remark.empty() ? "" : fmt::format("<p class=bad>{}</p>\n", html::escape(remark));
  body += kKindsExplained;
  for (const Reproduction& reproduction : reproductions) {
    const auto& figures = reproduction.figures;
    body += fmt::format("<h2>{}</h2>\n<p{}>{}</p>\n", html::escape(reproduction.title),
                        std::ranges::all_of(figures, &Figure::is_ok) ? "" : " class=bad",
                        tolerance_summary(reproduction));
    for (const Chart& chart : reproduction.charts) body += chart_html(chart, figures);
    body += "<h3>Every figure</h3>\n" + html::table(table_of(figures), kFigureColumns);
    for (const std::string& note : notes_on(figures)) {
      body += fmt::format("<p><small>{}</small></p>\n", html::escape(note));
    }
  }
  return html::page("Published figures beside simulated ones", body);
}

}  // namespace rc1000::papers
