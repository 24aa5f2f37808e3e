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
  // In order. They span the plot, and are thinned to fit; one with no text only widens it.
  std::vector<Tick> ticks;
  std::vector<Series> series;
};

// The colours that can be told apart. Further ones repeat them.
inline constexpr std::size_t kPlotColours = 10;
const char* plot_colour(std::size_t number);

// Round numbers that take in this range, for an axis on which x is the logarithm to base 10.
std::vector<Plot::Tick> logarithmic_ticks(double least, double most);

std::string plot_svg(const Plot& plot);

}  // namespace rc1000::cli
