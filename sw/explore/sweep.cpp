#include "sw/explore/sweep.h"

#include <fmt/core.h>

#include <set>

namespace rc1000::explore {
namespace {

std::vector<std::string> designs_to_synthesise(const SweepPlan& plan, std::optional<bool> wanted) {
  std::set<std::string> designs;
  for (const Point& point : plan.points) designs.insert(point.design);
  designs.erase("");
  if (!wanted.value_or(designs.size() > 1)) return {};
  return {designs.begin(), designs.end()};
}

// Each task's outcome: from the journal if it is there, and otherwise by running it.
std::vector<Outcome> outcomes_of(const std::vector<Task>& tasks,
                                 const std::vector<std::string>& keys, Ranks& ranks,
                                 Journal& journal, Observer& observer) {
  std::vector<Outcome> outcomes(tasks.size());
  std::vector<Task> waiting;
  std::vector<std::size_t> waiting_indices;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (const Outcome* kept = journal.find(keys[i])) {
      outcomes[i] = *kept;
    } else {
      waiting.push_back(tasks[i]);
      waiting_indices.push_back(i);
    }
  }
  if (waiting.size() < tasks.size()) {
    observer.message(fmt::format("resuming, with {} of {} runs done", tasks.size() - waiting.size(),
                                 tasks.size()));
  }
  const Observer::Progress progress =
      observer.start_progress(waiting.size(), Observer::Unit::kTasks);
  std::uint64_t done = 0;
  ranks.run(waiting, [&](std::size_t number, Outcome outcome) {
    if (!outcome.contains("error")) journal.add(keys[waiting_indices[number]], outcome);
    outcomes[waiting_indices[number]] = std::move(outcome);
    progress(++done);
  });
  return outcomes;
}

}  // namespace

std::vector<SweepRow> run_sweep(const SweepPlan& plan, std::optional<bool> wants_area, Ranks& ranks,
                                Journal& journal, Observer& observer) {
  // Synthesis takes longest, so it starts first.
  const std::vector<std::string> designs = designs_to_synthesise(plan, wants_area);
  std::vector<Task> tasks;
  std::vector<std::string> keys;
  keys.reserve(designs.size() + plan.points.size());
  for (const std::string& design : designs) {
    keys.push_back(Journal::key_for(tasks.emplace_back(Task{"synth", design}), design));
  }
  for (const Point& point : plan.points) {
    Task& task = tasks.emplace_back(point.arguments);
    task.insert(task.begin(), "run");
    keys.push_back(Journal::key_for(task, point.design) + std::to_string(plan.inputs_hash));
  }
  std::vector<Outcome> outcomes = outcomes_of(tasks, keys, ranks, journal, observer);

  std::map<std::string, Outcome> areas;
  std::set<std::string> reasons;
  for (std::size_t i = 0; i < designs.size(); ++i) {
    areas[designs[i]] = outcomes[i];
    if (!outcomes[i].contains("error")) continue;
    if (const std::string reason = outcomes[i]["error"]; reasons.insert(reason).second) {
      observer.message("warning: an area is missing: " + reason);
    }
  }
  outcomes.erase(outcomes.begin(), outcomes.begin() + std::ssize(designs));
  return rows_of(plan, outcomes, areas);
}

}  // namespace rc1000::explore
