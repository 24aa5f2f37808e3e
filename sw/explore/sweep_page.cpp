#include "sw/explore/sweep_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>

#include "base/diagnostics.h"
#include "base/units.h"
#include "sw/explore/plot.h"
#include "sw/html/page.h"

namespace rc1000::explore {
namespace {

// Returns the x coordinate of each value of the axis: its number, or the logarithm if that spreads
// the values more evenly. A value that is not a number uses its index in the list.
std::vector<double> places_along(const Axis& axis) {
  std::vector<double> numbers;
  numbers.reserve(axis.values.size());
  for (const Axis::Value& value : axis.values) {
    numbers.push_back(value.number.value_or(static_cast<double>(numbers.size())));
  }
  std::vector<double> sorted = numbers;
  std::ranges::sort(sorted);
  const double median = sorted[(sorted.size() - 1) / 2];
  if (sorted.size() > 2 && sorted.front() > 0 && median < sorted.back() / 4) {
    for (double& number : numbers) number = std::log2(number);
  }
  return numbers;
}

bool has_area(const SweepRow& row) {
  return !row["luts"].is_null() && !has_failed(row);
}

// At least 1, so that the logarithm is defined.
double luts_of(const SweepRow& row) {
  return std::max(1.0, row["luts"].get<double>());
}

std::string label_for(const SweepRow& row) {
  const std::uint64_t rams = row["block_rams"];
  return row["model"].get<std::string>() + (rams > 0 ? fmt::format(" [{}]", rams) : "");
}

// Names have no order, so their dots are not joined, and each style has a small horizontal offset.
void spread_over_names(Plot& plot, std::size_t styles) {
  plot.ticks.insert(plot.ticks.begin(), {plot.ticks.front().x - 0.4, ""});
  plot.ticks.push_back({plot.ticks.back().x + 0.4, ""});
  for (Plot::Series& series : plot.series) {
    series.is_joined = false;
    const double share =
        (static_cast<double>(series.style.value_or(0)) + 0.5) / static_cast<double>(styles);
    for (Plot::Dot& dot : series.dots) dot.x += 0.7 * (share - 0.5);
  }
}

class SweepPage {
 public:
  SweepPage(const SweepPlan& plan, const std::vector<SweepRow>& rows) : plan_(plan), rows_(rows) {
    if (any_row_has(rows, kBareCoreRate.column)) rates_.push_back(kBareCoreRate);
    for (const SweptRate& rate : rates_) {
      const auto best = best_point(rows, rate);
      if (best && rows.size() > 1) best_[rate.column] = *best;
    }
    for (const SweepRow& row : rows) {
      if (has_area(row)) sizes_with_area_.insert(row["bytes"].get<std::uint64_t>());
    }
  }

  std::string best_points() const {
    if (rows_.size() < 2) return "";
    std::string html = "<h2>Best points</h2>\n";
    if (best_.empty()) {
      return html +
             "<p>There is none: every point failed, had no data, is beyond a rating or does not "
             "fit the FPGA.</p>\n";
    }
    html += "<ul id=best>\n";
    for (const SweptRate& rate : rates_) {
      if (best_.contains(rate.column)) html += best_item(rate, best_.at(rate.column));
    }
    return html +
           "</ul>\n<p><small>The best point is the fastest that is within every rating and fits "
           "the FPGA. It has a ring in each plot.</small></p>\n";
  }

  std::string along(std::size_t axis) const {
    std::vector<std::size_t> others;
    std::size_t lines = 1;
    for (std::size_t other = 0; other < plan_.axes.size(); ++other) {
      if (other == axis || plan_.axes[other].values.size() == 1) continue;
      others.push_back(other);
      lines *= plan_.axes[other].values.size();
    }
    // If there are more lines than marker shapes, only the first of the other axes selects the
    // style.
    const std::vector<std::size_t> style_axes(
        others.begin(), lines > kPlotMarkers ? others.begin() + 1 : others.end());
    std::vector<std::string> legend;
    std::string figures;
    for (const SweptRate& rate : rates_) {
      figures += figure(rate, plot_along(axis, others, style_axes, rate, legend));
    }
    return fmt::format("<h2>Along {}</h2>\n{}<div class=row>\n{}</div>\n",
                       html::escape(plan_.axes[axis].key), legend_html(legend), figures);
  }

  std::string against_area() const {
    std::string html = "<h2>Throughput against area</h2>\n";
    double least = HUGE_VAL;
    double most = 0;
    for (const SweepRow& row : rows_) {
      if (!has_area(row)) continue;
      least = std::min(least, luts_of(row));
      most = std::max(most, luts_of(row));
    }
    if (most == 0) {
      return html +
             "<p>No area was estimated. That needs Yosys, and by default more than one "
             "design.</p>\n";
    }
    html +=
        "<p>Area is the datapath's, as Yosys estimates it for a Virtex-E. A line joins the front "
        "of each job size: the points that are faster than all with fewer LUTs. Hollow points are "
        "left out of it. Block RAMs do not count towards it, and are given in brackets.</p>\n";
    std::vector<std::string> legend;
    legend.reserve(sizes_with_area_.size());
    for (const std::uint64_t bytes : sizes_with_area_)
      legend.push_back("Front of " + format_bytes(bytes));
    html += legend_html(legend) + "<div class=row>\n";
    for (const SweptRate& rate : kSweptRates)
      html += figure(rate, plot_against_area(rate, logarithmic_ticks(least, most)));
    return html + "</div>\n";
  }

  std::string every_point() const {
    auto [table, alignment] = sweep_table(plan_, rows_);
    std::set<std::size_t> marked;
    for (const SweptRate& rate : rates_) {
      if (!best_.contains(rate.column)) continue;
      const std::size_t row = best_.at(rate.column) + 1;
      marked.insert(row);
      std::string title = rate.title;
      title.front() = static_cast<char>(std::tolower(title.front()));
      std::string& remarks = table[row].back();
      remarks += (remarks.empty() ? "best " : "; best ") + title;
    }
    return "<h2>Every point</h2>\n" + html::table(table, alignment, marked);
  }

 private:
  std::string best_item(const SweptRate& rate, std::size_t point) const {
    const double best = rows_[point][rate.column];
    const auto similar = std::ranges::count_if(rows_, [&](const SweepRow& row) {
      return &row != &rows_[point] && !has_failed(row) && !is_impractical(row) &&
             !row[rate.column].is_null() &&
             kEqualRateFactor * row[rate.column].get<double>() >= best;
    });
    return fmt::format("<li>{}: <b>{:.1f} Mib/s</b>, at <a href=#row{}>{}</a>.{}</li>\n",
                       rate.title, best, point + 1, html::escape(name_of(point)),
                       similar == 0 ? ""
                                    : fmt::format(" {} other {} within 0.1% of it.", similar,
                                                  similar == 1 ? "point is" : "points are"));
  }

  static std::string figure(const SweptRate& rate, const Plot& plot) {
    return fmt::format("<figure><figcaption><b>{}</b></figcaption>{}</figure>\n", rate.title,
                       plot_svg(plot));
  }

  static std::string legend_html(const std::vector<std::string>& names) {
    if (names.size() < 2) return "";
    if (names.size() > 2 * kPlotMarkers)
      return "<p><small>There are too many lines to name; point at a dot.</small></p>\n";
    std::string html = "<p class=legend>";
    for (std::size_t i = 0; i < names.size(); ++i) {
      html += fmt::format("<span>{}{}</span> ", plot_key_svg(i), html::escape(names[i]));
    }
    return html + "</p>\n";
  }

  std::string name_on(const std::vector<std::size_t>& axes, std::size_t point) const {
    std::vector<std::string> parts;
    for (const std::size_t axis : axes) {
      const std::string& key = plan_.axes[axis].key;
      parts.push_back(key + "=" + rows_[point][key].get<std::string>());
    }
    return fmt::format("{}", fmt::join(parts, ", "));
  }

  std::string name_of(std::size_t point) const {
    std::vector<std::size_t> every_axis(plan_.axes.size());
    std::iota(every_axis.begin(), every_axis.end(), 0);
    return name_on(every_axis, point);
  }

  Plot::Dot dot_for(std::size_t point, double x, const SweptRate& rate) const {
    const SweepRow& row = rows_[point];
    const double y = row[rate.column];
    const SweepRow limit =
        rate.bottleneck_column != nullptr ? row[rate.bottleneck_column] : SweepRow();
    return {x, y,
            fmt::format("{}: {:.1f} Mib/s{}", name_of(point), y,
                        limit.is_null() ? "" : ", limited by the " + limit.get<std::string>()),
            is_impractical(row), best_.contains(rate.column) && best_.at(rate.column) == point};
  }

  Plot plot_along(std::size_t axis, const std::vector<std::size_t>& others,
                  const std::vector<std::size_t>& style_axes, const SweptRate& rate,
                  std::vector<std::string>& legend) const {
    const std::vector<Axis::Value>& values = plan_.axes[axis].values;
    const std::vector<double> places = places_along(plan_.axes[axis]);
    Plot plot{plan_.axes[axis].key, "Mib/s"};
    for (std::size_t i = 0; i < values.size(); ++i)
      plot.ticks.push_back({places[i], values[i].text});
    std::ranges::sort(plot.ticks, {}, &Plot::Tick::x);

    std::map<std::string, Plot::Series> lines;
    for (std::size_t point = 0; point < rows_.size(); ++point) {
      if (rows_[point][rate.column].is_null()) continue;
      const std::string colour = name_on(style_axes, point);
      if (std::ranges::find(legend, colour) == legend.end()) legend.push_back(colour);
      Plot::Series& line = lines[name_on(others, point)];
      line.style = std::ranges::find(legend, colour) - legend.begin();
      line.dots.push_back(dot_for(point, places[plan_.points[point].choices[axis]], rate));
    }
    for (auto& [name, line] : lines) {
      std::ranges::sort(line.dots, {}, &Plot::Dot::x);
      plot.series.push_back(std::move(line));
    }
    if (!values.front().number) spread_over_names(plot, legend.size());
    return plot;
  }

  // Each design is labelled once: at the overall best point if that uses this design, and otherwise
  // at the design's fastest point.
  Plot plot_against_area(const SweptRate& rate, const std::vector<Plot::Tick>& ticks) const {
    std::map<std::uint64_t, Plot::Series> fronts;  // by the size of the job
    Plot::Series rest{std::nullopt, {}, false};
    std::map<std::string, std::size_t> fastest;
    for (std::size_t point = 0; point < rows_.size(); ++point) {
      if (!has_area(rows_[point])) continue;
      std::size_t& best = fastest.try_emplace(plan_.points[point].design, point).first->second;
      if (rows_[point][rate.column] > rows_[best][rate.column]) best = point;
    }
    if (const auto best = best_.find(rate.column); best != best_.end()) {
      fastest[plan_.points[best->second].design] = best->second;
    }
    for (std::size_t point = 0; point < rows_.size(); ++point) {
      if (!has_area(rows_[point])) continue;
      Plot::Dot dot = dot_for(point, std::log10(luts_of(rows_[point])), rate);
      if (fastest[plan_.points[point].design] == point) dot.label = label_for(rows_[point]);
      (rows_[point][rate.front_column] == true ? fronts[plan_.points[point].bytes] : rest)
          .dots.push_back(dot);
    }
    Plot plot{"LUTs, estimated, on a logarithmic scale", "Mib/s", ticks, {rest}};
    for (auto& [bytes, front] : fronts) {
      front.style = std::distance(sizes_with_area_.begin(), sizes_with_area_.find(bytes));
      std::ranges::sort(front.dots, {}, &Plot::Dot::x);
      plot.series.push_back(front);
    }
    return plot;
  }

  const SweepPlan& plan_;
  const std::vector<SweepRow>& rows_;
  std::vector<SweptRate> rates_{std::begin(kSweptRates), std::end(kSweptRates)};
  std::map<std::string, std::size_t> best_;  // by the rate's column
  std::set<std::uint64_t> sizes_with_area_;
};

}  // namespace

std::string sweep_page(const SweepPlan& plan, const std::vector<SweepRow>& rows) {
  const SweepPage page(plan, rows);
  std::string body = fmt::format(
      "<p>{}Rates are in simulated time, and a Mib is 2<sup>20</sup> bits. A hollow point is "
      "beyond a rating, or does not fit the FPGA. Equal lines hide each other; the table has them "
      "all.</p>\n",
      plan.fixed.empty() ? "" : "Every point has " + html::escape(plan.fixed) + ". ");
  if (const auto failed = std::ranges::count_if(rows, has_failed); failed > 0) {
    body += fmt::format("<p class=bad>{} of the {} points failed, and are only in the table.</p>\n",
                        failed, rows.size());
  }
  body += page.best_points();
  // An axis of many numbers makes the clearest plot, so that comes first.
  std::vector<std::size_t> axes(plan.axes.size());
  std::iota(axes.begin(), axes.end(), 0);
  std::ranges::stable_sort(axes, std::greater(), [&plan](std::size_t axis) {
    const std::vector<Axis::Value>& values = plan.axes[axis].values;
    return values.front().number ? values.size() : 0;
  });
  for (const std::size_t axis : axes) {
    if (plan.axes[axis].values.size() > 1) body += page.along(axis);
  }
  body += page.against_area() + page.every_point();
  return html::page(fmt::format("A sweep of {} point{}", rows.size(), rows.size() == 1 ? "" : "s"),
                    body);
}

}  // namespace rc1000::explore
