// Reduces a failing schedule to the fewest and shortest perturbations that still fail, by delta
// debugging (Zeller and Hildebrandt, 2002).
#pragma once

#include <functional>
#include <optional>

#include "sw/stress/run.h"

namespace rc1000::stress {

struct Trial {
  Perturbations schedule;
  RunResult result;

  // The perturbations that the run applied, with their real durations.
  Perturbations exact_schedule() const;
};

// Runs the candidates, and returns the first that fails in the same way.
using FirstFailure = std::function<std::optional<Trial>(const std::vector<Perturbations>&)>;

// The result's schedule is exact, so it does not depend on how the run is recorded. Returns nullopt
// if the failure does not repeat. `shortens` also searches for the shortest durations.
std::optional<Trial> reduce(Trial failing, const std::vector<Opportunity>& opportunities,
                            const FirstFailure& first_failure, bool shortens);

}  // namespace rc1000::stress
