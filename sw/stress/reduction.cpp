#include "sw/stress/reduction.h"

#include <rc1000/host.h>

#include <algorithm>

#include "sw/stress/schedules.h"

namespace rc1000::stress {
namespace {

void keep_applied(Trial& trial) {
  std::erase_if(trial.schedule, [&trial](const platform::Perturbation& one) {
    return std::ranges::none_of(trial.result.applied, [&one](const RunResult::Applied& applied) {
      return applied.perturbation.is_same_event(one);
    });
  });
}

// Each of `parts` parts alone, and then the schedule without each part.
std::vector<Perturbations> subsets_of(const Perturbations& schedule, std::size_t parts) {
  std::vector<Perturbations> subsets(parts == 2 ? parts : 2 * parts);
  for (std::size_t i = 0; i < schedule.size(); ++i) {
    const std::size_t own = i * parts / schedule.size();
    subsets[own].push_back(schedule[i]);
    for (std::size_t other = parts; other < subsets.size(); ++other) {
      if (other != parts + own) subsets[other].push_back(schedule[i]);
    }
  }
  return subsets;
}

void remove_perturbations(Trial& trial, const FirstFailure& first_failure) {
  // A failure that needs more than this many is reported with some that it may not need.
  constexpr std::size_t kMaxParts = 32;
  keep_applied(trial);
  for (std::size_t parts = 2; trial.schedule.size() > 1;) {
    parts = std::min(parts, trial.schedule.size());
    if (std::optional<Trial> smaller = first_failure(subsets_of(trial.schedule, parts))) {
      const bool is_one_part = 2 * smaller->schedule.size() <= trial.schedule.size();
      parts = is_one_part ? 2 : std::max<std::size_t>(parts - 1, 2);
      trial = *std::move(smaller);
      keep_applied(trial);
    } else if (parts == trial.schedule.size() || parts >= kMaxParts) {
      return;
    } else {
      parts *= 2;
    }
  }
}

// Often all but one of the perturbations only move the program to where the last one matters. That
// one then fails alone at another occurrence, or if it is longer.
void find_single_cause(Trial& trial, const std::vector<Opportunity>& opportunities,
                       const FirstFailure& first_failure) {
  constexpr std::size_t kMaxTrials = 150;
  if (trial.schedule.size() < 2) return;
  std::vector<Opportunity> involved;
  std::ranges::copy_if(opportunities, std::back_inserter(involved), [&](const Opportunity& one) {
    return std::ranges::any_of(trial.schedule, [&](const platform::Perturbation& used) {
      return used.kind == one.kind && used.site == one.site;
    });
  });
  if (std::optional<Trial> single = first_failure(single_preemptions(involved, kMaxTrials)))
    trial = *std::move(single);
}

// Delayed stores also make their thread wait, and that alone may be the cause.
void prefer_preemptions(Trial& trial, const FirstFailure& first_failure) {
  Perturbations simpler = trial.schedule;
  bool differs = false;
  for (platform::Perturbation& one : simpler) {
    if (one.kind != platform::perturb::kStores) continue;
    one.variant = 0;
    differs = true;
  }
  if (!differs) return;
  if (std::optional<Trial> found = first_failure({simpler})) trial = *std::move(found);
}

// A binary search over round numbers.
void shorten(Trial& trial, std::size_t index, const FirstFailure& first_failure) {
  std::vector<Picoseconds> durations;
  for (Picoseconds unit = RC1000_US; unit < kSecond; unit *= 10) {
    for (const unsigned factor : {1, 2, 3, 4, 6, 8}) {
      if (factor * unit < trial.schedule[index].duration) durations.push_back(factor * unit);
    }
  }
  for (std::size_t low = 0, high = durations.size(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    Perturbations shorter = trial.schedule;
    shorter[index].duration = durations[middle];
    if (std::optional<Trial> found = first_failure({shorter})) {
      trial = *std::move(found);
      high = middle;
    } else {
      low = middle + 1;
    }
  }
}

}  // namespace

Perturbations Trial::exact_schedule() const {
  Perturbations exact(result.applied.size());
  std::ranges::transform(result.applied, exact.begin(), &RunResult::Applied::perturbation);
  return exact;
}

std::optional<Trial> reduce(Trial failing, const std::vector<Opportunity>& opportunities,
                            const FirstFailure& first_failure, bool shortens) {
  constexpr std::size_t kMaxShortened = 4;
  remove_perturbations(failing, first_failure);
  find_single_cause(failing, opportunities, first_failure);
  prefer_preemptions(failing, first_failure);
  std::optional<Trial> exact = first_failure({failing.exact_schedule()});
  if (!exact || !shortens || exact->schedule.size() > kMaxShortened) return exact;
  for (std::size_t index = 0; index < exact->schedule.size(); ++index)
    shorten(*exact, index, first_failure);
  return exact;
}

}  // namespace rc1000::stress
