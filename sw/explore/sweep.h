// Runs one job at every point of a plan.
#pragma once

#include <optional>
#include <vector>

#include "base/observer.h"
#include "sw/explore/journal.h"
#include "sw/explore/ranks.h"
#include "sw/explore/sweep_plan.h"
#include "sw/explore/sweep_results.h"

namespace rc1000::explore {

// Returns a row for each point. Tasks that are in the journal are not run again. Unless
// `wants_area` says otherwise, areas are estimated if the plan has several designs.
std::vector<SweepRow> run_sweep(const SweepPlan& plan, std::optional<bool> wants_area, Ranks& ranks,
                                Journal& journal, Observer& observer);

}  // namespace rc1000::explore
