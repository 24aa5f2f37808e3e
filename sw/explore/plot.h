// A plot of dots, some joined by lines, as SVG. Its y axis starts at zero. page.css has the
// colours.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace rc1000::explore {

struct Plot {
  struct Dot {
    double x = 0;
    double y = 0;
    std::string tooltip;
    bool is_hollow = false;
    bool is_best = false;
    std::string label = {};
  };
  struct Series {
    std::optional<std::size_t> style;  // with none, it is grey
    std::vector<Dot> dots;
    bool is_joined = true;
  };
  struct Tick {
    double x = 0;
    std::string text;
  };

  std::string x_title;
  std::string y_title;
  // In ascending order. The first and last ticks set the x range. Ticks that would overlap are
  // skipped, and a tick with no text only extends the range.
  std::vector<Tick> ticks;
  std::vector<Series> series;
};

// A style is a marker shape and a colour. The first kPlotMarkers styles have different shapes, so
// they can be told apart without colour. Later styles reuse the shapes with other colours.
inline constexpr std::size_t kPlotMarkers = 10;
// A small image of a style, for a legend.
std::string plot_key_svg(std::size_t style);

// Round numbers that cover this range, for an axis on which x is the logarithm to base 10.
std::vector<Plot::Tick> logarithmic_ticks(double least, double most);

std::string plot_svg(const Plot& plot);

}  // namespace rc1000::explore
