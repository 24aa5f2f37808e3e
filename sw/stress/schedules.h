// Chooses the schedules of `rc1000 stress`, from the opportunities of an unperturbed run.
//
// As in probabilistic concurrency testing (Burckhardt and others, ASPLOS 2010), a run has only a
// few change points, at which a thread gives way to everything else. The points are drawn by source
// line and not by call, so that a polling loop does not take most of them. They are drawn without
// replacement, so every line is tried before any is repeated.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "sw/stress/run.h"

namespace rc1000::stress {

// Returns a function that gives the next schedule at each call. The opportunities must outlive it.
std::function<Perturbations()> timing_schedules(const std::vector<Opportunity>& opportunities,
                                                std::uint64_t seed);

// Each schedule has one long preemption or one reordering of stores.
std::vector<Perturbations> single_preemptions(const std::vector<Opportunity>& opportunities,
                                              std::size_t most);

// Each schedule injects one fault. If there are more than `most` opportunities, these are spread
// over the kinds and the source lines.
std::vector<Perturbations> fault_schedules(const std::vector<Opportunity>& opportunities,
                                           std::size_t most);
std::uint64_t count_fault_opportunities(const std::vector<Opportunity>& opportunities);

}  // namespace rc1000::stress
