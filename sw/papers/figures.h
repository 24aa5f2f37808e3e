// A paper's published figures, from its data file in papers/, and ours beside them.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "platform/settings/settings.h"
#include "sw/cli/console.h"

namespace rc1000::cli {

struct Figure {
  std::string table;
  std::string name;
  std::string unit;
  double published = 0;
  std::string kind;                 // derived, calibrated, predicted, differs or input
  std::optional<double> tolerance;  // as a share; none for the last two kinds
  std::string note;
  std::vector<std::string> charts;  // those that draw it, if the paper has them
  std::optional<double> simulated;  // none for an input, or an area that was not estimated

  // As a share of the published value.
  std::optional<double> error() const;
  bool is_ok() const;
};

struct Chart {
  std::string title;
  std::string name;  // that of a table, unless its figures name their charts
};

struct Reproduction {
  std::string paper;
  std::string title;
  std::vector<Figure> figures;
  std::vector<Chart> charts;
};

// Simulated values, by the names that a data file's `measure` uses.
using Measures = std::map<std::string, double>;

struct Paper {
  const char* name;
  const char* data;  // the text of its file
  // Runs the paper's experiments, on top of these settings. It is not shown the data.
  Measures (*measure)(const platform::Settings&);
  bool heeds_settings = true;
  Measures (*estimate_areas)() = nullptr;  // by Yosys
};

std::span<const Paper> papers();
Reproduction reproduce_paper(const Paper& paper, const platform::Settings& settings,
                             bool with_areas);

// What the papers give for a shipped design, each with its paper's name.
std::vector<std::pair<std::string, Figure>> published_areas(std::string_view design);

// `remark` says what has been changed from the paper's machine, if anything.
std::string figures_page(std::span<const Reproduction> reproductions, const std::string& remark);

}  // namespace rc1000::cli
