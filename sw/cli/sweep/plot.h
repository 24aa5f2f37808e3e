// A plot of dots, some joined by lines, as SVG. Its upright axis starts at zero.
#pragma once

#include <string>
#include <vector>

namespace rc1000::cli {

struct Plot {
  struct Dot {
    double x = 0;
    double y = 0;
    std::string tooltip;
    bool is_hollow = false;
    std::string label = {};
  };
  struct Series {
    std::size_t colour = 0;
    std::vector<Dot> dots;
    bool is_joined = true;
  };
  struct Tick {
    double x = 0;
    std::string text;
  };

  std::string x_title;
  std::string y_title;
  std::vector<Tick> ticks;  // along x, in order; they span the plot, and are thinned to fit
  std::vector<Series> series;
};

// The colours that can be told apart. Further ones repeat them.
inline constexpr std::size_t kPlotColours = 10;
const char* plot_colour(std::size_t number);

// Round numbers from zero, the last of which is `most` or more.
std::vector<Plot::Tick> round_ticks(double most);

std::string plot_svg(const Plot& plot);

}  // namespace rc1000::cli
