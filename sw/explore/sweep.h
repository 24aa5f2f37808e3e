// Runs a parameter sweep: one job for each point (combination of parameter values) of a plan.
#pragma once

#include <optional>
#include <vector>

#include "base/observer.h"
#include "sw/explore/journal.h"
#include "sw/explore/ranks.h"
#include "sw/explore/sweep_plan.h"
#include "sw/explore/sweep_results.h"

namespace rc1000::explore {

// Returns a row for each point. Results that are in the journal file are reused. Unless
// `wants_area` says otherwise, areas are estimated if the plan has several designs.
std::vector<SweepRow> run_sweep(const SweepPlan& plan, std::optional<bool> wants_area, Ranks& ranks,
                                Journal& journal, Observer& observer);

}  // namespace rc1000::explore
