// The HTML page of a sweep: the best points, the rates along each axis, the Pareto front against
// area, and every point. An axis is a varied parameter, and a point is one combination of values.
#pragma once

#include <string>
#include <vector>

#include "sw/explore/sweep_plan.h"
#include "sw/explore/sweep_results.h"

namespace rc1000::explore {

std::string sweep_page(const SweepPlan& plan, const std::vector<SweepRow>& rows);

}  // namespace rc1000::explore
