#include "sw/explore/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sw/html/page.h"

namespace rc1000::explore {
namespace {

constexpr double kPlotWidth = 560;
constexpr double kPlotLeft = 58;
constexpr double kPlotRight = kPlotWidth - 12;
constexpr double kPlotInset = 22;  // so that no dot lies on the frame
constexpr double kPlotTop = 28;
constexpr double kPlotBottom = 290;
constexpr double kLetterWidth = 7;
constexpr std::size_t kLongestTick = 28;
constexpr double kRingRadius = 10;
constexpr std::size_t kPlotColours = 7;  // --series0 and so on, in page.css

// Paths from the marker's centre. Each encloses an area, so that it can be drawn hollow.
constexpr const char* kMarkerPaths[kPlotMarkers] = {
    // A circle, a square, a triangle up, a diamond and a triangle down.
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z", "m-3.6-3.6h7.2v7.2h-7.2z", "m0-5.4l5 8.6h-10z",
    "m0-5.4l5.4 5.4l-5.4 5.4l-5.4-5.4z", "m0 5.4l5-8.6h-10z",
    // A plus and a cross.
    "m-1.5-5.2h3v3.7h3.7v3h-3.7v3.7h-3v-3.7h-3.7v-3h3.7z",
    "m0-2l2.8-2.8l2 2l-2.8 2.8l2.8 2.8l-2 2l-2.8-2.8l-2.8 2.8l-2-2l2.8-2.8l-2.8-2.8l2-2z",
    // Triangles left and right, and a star. These have the colours of the first three.
    "m-5.4 0l8.6-5v10z", "m5.4 0l-8.6-5v10z",
    "m0-6l1.5 4l4.2.1l-3.3 2.7l1.1 4.1l-3.5-2.4l-3.5 2.4l1.1-4.1l-3.3-2.7l4.2-.1z"};

std::string styled_group(std::optional<std::size_t> style, const std::string& content) {
  return fmt::format("<g class=series style='color:var(--{})'>{}</g>",
                     style ? fmt::format("series{}", *style % kPlotColours) : "neutral", content);
}

std::string marker_svg(std::size_t style, double x, double y, const Plot::Dot& dot) {
  return fmt::format("<path class='marker{}' d='M{:.1f} {:.1f}{}'>{}</path>",
                     dot.is_hollow ? " hollow" : "", x, y, kMarkerPaths[style % kPlotMarkers],
                     dot.tooltip.empty() ? "" : "<title>" + html::escape(dot.tooltip) + "</title>");
}

// Round numbers from zero, the last of which is `most` or more.
std::vector<Plot::Tick> rounded_ticks(double most) {
  if (!(most > 0)) most = 1;
  const double decade = std::pow(10, std::floor(std::log10(most / 6)));
  double step = decade;
  for (const double factor : {2, 5, 10}) {
    if (most / step > 6) step = factor * decade;
  }
  std::vector<Plot::Tick> ticks;
  for (int count = 0; ticks.empty() || ticks.back().x < most; ++count) {
    ticks.push_back({count * step, fmt::format("{:g}", count * step)});
  }
  return ticks;
}

class Canvas {
 public:
  explicit Canvas(const Plot& plot) : plot_(plot) {
    double most = 0;
    for (const Plot::Series& series : plot.series) {
      for (const Plot::Dot& dot : series.dots) most = std::max(most, dot.y);
    }
    y_ticks_ = rounded_ticks(most);
  }

  std::string draw() {
    draw_y_ticks();
    const double bottom = draw_x_ticks();
    for (const Plot::Series& series : plot_.series) draw_series(series);
    for (const Plot::Series& series : plot_.series) {
      for (const Plot::Dot& dot : series.dots) draw_label(dot);
    }
    for (const Plot::Series& series : plot_.series) draw_best(series);
    write("middle", (kPlotLeft + kPlotRight) / 2, bottom + 20, plot_.x_title);
    write("start", 4, 13, plot_.y_title);
    return fmt::format("<svg viewBox='0 0 {} {:.0f}' role=img aria-label='{} against {}'>{}</svg>",
                       kPlotWidth, bottom + 28, html::escape(plot_.y_title),
                       html::escape(plot_.x_title), svg_);
  }

 private:
  double pixel_x(double x) const {
    const double span = plot_.ticks.back().x - plot_.ticks.front().x;
    const double share = span > 0 ? (x - plot_.ticks.front().x) / span : 0.5;
    return std::lerp(kPlotLeft + kPlotInset, kPlotRight - kPlotInset, share);
  }
  double pixel_y(double y) const { return std::lerp(kPlotBottom, kPlotTop, y / y_ticks_.back().x); }

  void write(const char* anchor, double x, double y, const std::string& text,
             const std::string& more = {}) {
    svg_ += fmt::format("<text x={:.1f} y={:.1f} text-anchor={} {}>{}</text>", x, y, anchor, more,
                        html::escape(text));
  }

  void draw_y_ticks() {
    for (const Plot::Tick& level : y_ticks_) {
      svg_ += fmt::format("<path class={} d='M{} {:.1f}H{}'/>", level.x == 0 ? "axis" : "grid",
                          kPlotLeft, pixel_y(level.x), kPlotRight);
      write("end", kPlotLeft - 6, pixel_y(level.x) + 4, level.text);
    }
  }

  // Long labels are slanted. Returns the y coordinate of their lower edge.
  double draw_x_ticks() {
    std::size_t letters = 0;
    for (const Plot::Tick& tick : plot_.ticks) letters = std::max(letters, tick.text.size());
    const double width = kLetterWidth * static_cast<double>(std::min(letters, kLongestTick));
    const bool slants = width > 62;
    double free_from = 0;
    for (const Plot::Tick& tick : plot_.ticks) {
      const double x = pixel_x(tick.x);
      if (x < free_from || tick.text.empty()) continue;
      free_from = x + (slants ? 16 : width + 10);
      const std::size_t cut = tick.text.size() - std::min(tick.text.size(), kLongestTick);
      svg_ += fmt::format("<path class=axis d='M{:.1f} {}v5'/>", x, kPlotBottom);
      write(slants ? "end" : "middle", x, kPlotBottom + 18, tick.text.substr(cut),
            slants ? fmt::format("transform='rotate(-60 {:.1f} {})'", x, kPlotBottom + 14) : "");
    }
    return kPlotBottom + 18 + (slants ? 0.87 * width : 0);
  }

  void draw_series(const Plot::Series& series) {
    std::string places;
    std::string dots;
    for (const Plot::Dot& dot : series.dots) {
      places += fmt::format("{:.1f},{:.1f} ", pixel_x(dot.x), pixel_y(dot.y));
      dots += marker_svg(series.style.value_or(0), pixel_x(dot.x), pixel_y(dot.y), dot);
    }
    const std::string line = series.is_joined ? fmt::format("<polyline points='{}'/>", places) : "";
    svg_ += styled_group(series.style, line + dots) + "\n";
  }

  // A ring, and the marker once more, since an equal point of a later series would hide it.
  void draw_best(const Plot::Series& series) {
    for (const Plot::Dot& dot : series.dots) {
      if (!dot.is_best) continue;
      const double x = pixel_x(dot.x);
      const double y = pixel_y(dot.y);
      svg_ += fmt::format(
          "<g class=best><circle cx={:.1f} cy={:.1f} r={} />{}</g>\n", x, y, kRingRadius,
          styled_group(series.style, marker_svg(series.style.value_or(0), x, y, dot)));
    }
  }

  // A label is above its dot, and moves up until it overlaps no earlier label.
  void draw_label(const Plot::Dot& dot) {
    const std::string text = !dot.is_best        ? dot.label
                             : dot.label.empty() ? "Best"
                                                 : "Best: " + dot.label;
    if (text.empty()) return;
    const double width = std::min(6 * static_cast<double>(text.size()), kPlotWidth - kPlotLeft);
    const double x = pixel_x(dot.x);
    const double y = pixel_y(dot.y);
    Label label{std::clamp(x - width / 2, kPlotLeft, kPlotWidth - width), width,
                y - (dot.is_best ? kRingRadius + 5 : 9)};
    const auto covers = [&label](const Label& other) {
      return std::abs(other.y - label.y) < 13 && other.left < label.left + label.width &&
             label.left < other.left + other.width;
    };
    while (label.y > 12 && std::ranges::any_of(labels_, covers)) label.y -= 2;
    labels_.push_back(label);
    svg_.insert(0, fmt::format("<path class=axis d='M{:.1f} {:.1f}V{:.1f}'/>", x, y, label.y + 2));
    write("middle", label.left + width / 2, label.y, text, "class=label");
  }

  struct Label {
    double left;
    double width;
    double y;
  };

  const Plot& plot_;
  std::vector<Plot::Tick> y_ticks_;
  std::vector<Label> labels_;
  std::string svg_;
};

}  // namespace

std::string plot_key_svg(std::size_t style) {
  return fmt::format(
      "<svg class=key viewBox='-13 -7 26 14' aria-hidden=true>{}</svg>",
      styled_group(style, "<polyline points='-13,0 13,0'/>" + marker_svg(style, 0, 0, {})));
}

std::vector<Plot::Tick> logarithmic_ticks(double least, double most) {
  std::vector<Plot::Tick> ticks;
  for (std::uint64_t decade = 1;; decade *= 10) {
    for (const std::uint64_t number : {decade, 2 * decade, 5 * decade}) {
      const auto value = static_cast<double>(number);
      if (value <= least) ticks.clear();
      ticks.push_back({std::log10(value), std::to_string(number)});
      if (value > most) return ticks;
    }
  }
}

std::string plot_svg(const Plot& plot) {
  return Canvas(plot).draw();
}

}  // namespace rc1000::explore
