#include "sw/papers/figures.h"

#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

namespace rc1000::papers {
namespace {

constexpr Paper kPapers[] = {{"rc1000",
#include "rc1000.toml.inc"
                              , measure_rc1000_paper},
                             {"hls",
#include "hls.toml.inc"
                              , measure_hls_paper, false},
                             {"parallelism",
#include "parallelism.toml.inc"
                              , measure_parallelism_paper, false},
                             {"finalists",
#include "finalists.toml.inc"
                              , measure_finalists_paper, false, estimate_finalists_areas},
                             {"cluster",
#include "cluster.toml.inc"
                              , measure_cluster_paper},
                             {"gpu",
#include "gpu.toml.inc"
                              , measure_gpu_timings}};

std::string text_at(const toml::node& row, const char* key) {
  return (*row.as_table())[key].value_or("");
}

// Converts bits per cycle to a rate, or cycles to a time.
double at_clock(double measure, double mhz, const std::string& unit) {
  if (unit == "us") return measure / mhz;
  if (unit == "ns") return 1000 * measure / mhz;
  return measure * mhz / (unit == "Gb/s" ? 1000 : 1);
}

std::vector<std::string> charts_with(const toml::table& row) {
  const toml::array* named = row["charts"].as_array();
  if (named == nullptr) return {text_at(row, "table")};
  std::vector<std::string> charts;
  for (const toml::node& name : *named) charts.emplace_back(name.value_or(""));
  return charts;
}

Figure figure_from(const toml::node& row, const toml::table& data,
                   const Measurements& measurements) {
  const toml::table& fields = *row.as_table();
  Figure figure{text_at(row, "table"), text_at(row, "figure"),
                text_at(row, "unit"),  fields["published"].value<double>().value(),
                text_at(row, "kind"),  fields["tolerance"].value<double>(),
                text_at(row, "note"),  charts_with(fields)};
  // For a value that the paper rounds to few digits, `or_within` is an absolute tolerance.
  if (const auto slack = fields["or_within"].value<double>()) {
    figure.tolerance = std::max(figure.tolerance.value_or(0), *slack / figure.published);
  }
  // A row's note may be the name of a shared note in the [notes] table.
  figure.note = data["notes"][figure.note].value_or(figure.note);
  const bool lacks_area =
      fields.contains("design") && !measurements.contains(text_at(row, "measure"));
  if (figure.kind == "input" || lacks_area) return figure;
  const double measure = measurements.at(text_at(row, "measure"));
  const std::optional<double> mhz = fields["mhz"].value<double>();
  figure.simulated = mhz ? at_clock(measure, *mhz, figure.unit) : measure;
  return figure;
}

}  // namespace

std::optional<double> Figure::error() const {
  return simulated ? std::optional(*simulated / published - 1) : std::nullopt;
}

bool Figure::is_ok() const {
  return !tolerance || !simulated || std::abs(error().value()) <= *tolerance;
}

std::span<const Paper> all_papers() {
  return kPapers;
}

Reproduction reproduce_paper(const Paper& paper, const Setup& setup, bool with_areas) {
  Measurements measurements = paper.measure(setup);
  if (with_areas && paper.estimate_areas != nullptr) measurements.merge(paper.estimate_areas());
  const toml::table data = toml::parse(std::string_view(paper.data));
  Reproduction reproduction{paper.name, text_at(data, "title")};
  for (const toml::node& row : *data["figures"].as_array()) {
    reproduction.figures.push_back(figure_from(row, data, measurements));
  }
  for (const toml::node& row : *data["charts"].as_array()) {
    reproduction.charts.push_back({text_at(row, "title"), text_at(row, "name")});
  }
  return reproduction;
}

std::vector<std::pair<std::string, Figure>> published_areas(std::string_view design) {
  std::vector<std::pair<std::string, Figure>> areas;
  for (const Paper& paper : all_papers()) {
    const toml::table data = toml::parse(std::string_view(paper.data));
    for (const toml::node& row : *data["figures"].as_array()) {
      if (text_at(row, "design") == design)
        areas.emplace_back(paper.name, figure_from(row, data, {}));
    }
  }
  return areas;
}

}  // namespace rc1000::papers
