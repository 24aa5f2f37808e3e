// Compares a paper's published figures, from its file in data/, with the simulated ones. A "figure"
// here is a number, not a picture.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "platform/settings/settings.h"
#include "sw/papers/experiments.h"
#include "sw/papers/workload.h"

namespace rc1000::papers {

struct Figure {
  std::string table;
  std::string name;
  std::string unit;
  double published = 0;
  // One of: derived (from the RTL's cycle counts), calibrated (a parameter was fitted to it),
  // predicted (from parameters fitted to other figures), differs (a known disagreement) or input
  // (taken from the paper, not simulated).
  std::string kind;
  std::optional<double> tolerance;  // a fraction; none for "differs" and "input"
  std::string note;
  std::vector<std::string> charts;  // the names of the charts that show this figure
  std::optional<double> simulated;  // none for an input, or an area that was not estimated

  // The relative error, as a fraction of the published value.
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

struct Paper {
  const char* name;
  const char* data;  // the text of its file
  // Runs the paper's experiments, and has no access to the published figures.
  Measurements (*measure)(const Setup&);
  bool uses_settings = true;
  Measurements (*estimate_areas)() = nullptr;  // by Yosys
};

std::span<const Paper> all_papers();
Reproduction reproduce_paper(const Paper& paper, const Setup& setup, bool with_areas);

// Returns the published areas of a shipped design, each with its paper's name.
std::vector<std::pair<std::string, Figure>> published_areas(std::string_view design);

}  // namespace rc1000::papers
