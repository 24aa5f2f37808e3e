// A paper's published figures, from its data file in data/, and ours beside them.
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

// What the papers give for a shipped design, each with its paper's name.
std::vector<std::pair<std::string, Figure>> published_areas(std::string_view design);

}  // namespace rc1000::papers
