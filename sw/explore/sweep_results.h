// A sweep's results: a row for each point (combination of parameter values), as CSV, as JSON and as
// a table for the terminal.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/table.h"
#include "sw/explore/sweep_plan.h"
#include "sw/explore/tasks.h"

namespace rc1000::explore {

// An object with every column, in order. What is not known is null.
using SweepRow = nlohmann::ordered_json;

// The two rates that a sweep compares, each with its columns.
struct SweptRate {
  const char* title;
  const char* column;
  const char* bottleneck_column;
  const char* front_column;
};
inline constexpr SweptRate kSweptRates[] = {
    {"With transfers", "with_transfers_mibps", "bottleneck", "on_front_with_transfers"},
    {"Without transfers", "without_transfers_mibps", "processing_bottleneck",
     "on_front_without_transfers"}};
// A third rate, reported when a datapath's cipher key changes during the job. It has no bottleneck
// column and no Pareto front.
inline constexpr SweptRate kBareCoreRate = {"On the bare core", "bare_core_mibps"};

// The warning in the row of a point whose design could not be synthesised.
inline constexpr const char* kNoArea = "no-area";

// `outcomes` has an element for each point. `areas` is indexed by Point::design.
std::vector<SweepRow> rows_of(const SweepPlan& plan, const std::vector<Outcome>& outcomes,
                              const std::map<std::string, Outcome>& areas);

inline bool has_failed(const SweepRow& row) {
  return !row.at("error").is_null();
}

// Rates within this factor count as equal: such differences come only from clock phases.
inline constexpr double kEqualRateFactor = 1.001;

// Whether the point exceeds the rated speed of the design, the SRAM or PCI, or does not fit the
// FPGA.
bool is_impractical(const SweepRow& row);

// The fastest point that is not impractical; of several, the first.
std::optional<std::size_t> best_point(const std::vector<SweepRow>& rows, const SweptRate& rate);

bool any_row_has(const std::vector<SweepRow>& rows, const char* column);

std::string sweep_csv(const std::vector<SweepRow>& rows);

struct AlignedTable {
  Table table;
  std::string alignment;
};
AlignedTable sweep_table(const SweepPlan& plan, const std::vector<SweepRow>& rows);

}  // namespace rc1000::explore
