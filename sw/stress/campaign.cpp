#include "sw/stress/campaign.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <tuple>

#include "sw/stress/schedules.h"

namespace rc1000::stress {
namespace {

constexpr Seconds kFirstTimeout{60};
constexpr Seconds kShortestTimeout{5};
constexpr int kTimeoutInFirstRuns = 20;
// Each costs seconds, and more of them would tell nothing new.
constexpr std::size_t kMaxSlowFailures = 4;
constexpr std::size_t kMaxReductions = 12;

struct Symptom {
  std::string text;
  std::string key;  // equal for runs that failed in the same way
};

std::string place_of(const nlohmann::ordered_json& diagnostic) {
  return diagnostic.contains("file")
             ? fmt::format(" at {}:{}", diagnostic.value("file", ""), diagnostic.value("line", 0))
             : "";
}

std::string without_numbers(const std::string& text) {
  std::string rest;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find(' ', start), text.size() - 1) + 1;
    const std::string word = text.substr(start, end - start);
    if (word.find_first_of("0123456789") == std::string::npos) rest += word;
    start = end;
  }
  return rest;
}

// Whether a failure needs every perturbation that a simpler one needs, whatever their symptoms are.
bool has_cause_of(const Failure& failure, const Failure& simpler) {
  const auto& needed = simpler.trial.result.applied;
  return !needed.empty() && failure.repeats && simpler.repeats &&
         std::ranges::all_of(needed, [&](const RunResult::Applied& one) {
           return std::ranges::count(failure.trial.result.applied, one.place,
                                     &RunResult::Applied::place) > 0;
         });
}

class Campaign {
 public:
  Campaign(const StressRequest& request, explore::Ranks& ranks, Observer& observer)
      : request_(request), ranks_(ranks), observer_(observer) {}

  StressReport run() {
    const RunResult first = run_unperturbed();
    opportunities_ = first.opportunities;
    if (first.has_hung) {
      report_.notes.push_back(fmt::format(
          "The program hangs with no perturbation. If it only needs over {:g} s, raise --timeout.",
          timeout_.count()));
    } else {
      timeout_ =
          request_.timeout.value_or(std::max(kShortestTimeout, kTimeoutInFirstRuns * first.time));
    }
    if (first.opportunities.empty() && groups_.empty()) {
      report_.notes.emplace_back(
          "The program made no call of the host API, so nothing was perturbed.");
    }
    std::vector<Perturbations> faults;
    if (request_.injects_faults) {
      report_.fault_opportunities = count_fault_opportunities(first.opportunities);
      faults = fault_schedules(first.opportunities, kFaultRunsPerRun * request_.runs);
    }
    run_all(first.has_hung ? 0 : request_.runs - 1, faults);
    reduce_and_merge();
    if (request_.trace && !report_.failures.empty()) {
      const explore::Task task =
          task_for(report_.failures.front().trial.schedule, timeout_, *request_.trace);
      ranks_.run({&task, 1}, [](std::size_t, const explore::Outcome&) {});
    }
    for (auto& [key, warning] : warnings_) report_.warnings.push_back(std::move(warning));
    return std::move(report_);
  }

 private:
  RunResult run_one(const Perturbations& schedule) {
    explore::Outcome result;
    const explore::Task task = task_for(schedule, timeout_);
    ranks_.run({&task, 1},
               [&](std::size_t, explore::Outcome outcome) { result = std::move(outcome); });
    return RunResult(result);
  }

  RunResult run_unperturbed() {
    const RunResult first = run_one({});
    note_run(0, {{}, first});
    if (!groups_.empty()) return first;
    first_output_ = first.output_hash;
    // Binary output may be random on purpose.
    compares_output_ = request_.compares_output ||
                       (first.has_binary_output && run_one({}).output_hash == first.output_hash);
    return first;
  }

  void run_all(std::size_t timing_runs, const std::vector<Perturbations>& faults) {
    const std::size_t count = timing_runs + faults.size();
    const auto next_schedule = timing_schedules(opportunities_, request_.seed);
    std::map<std::size_t, Perturbations> running;
    const Observer::Progress progress = observer_.start_progress(count + 1, Observer::Unit::kTasks);
    ranks_.run(
        count,
        [&](std::size_t index) {
          running[index] = index < timing_runs ? next_schedule() : faults[index - timing_runs];
          return task_for(running[index], timeout_);
        },
        [&](std::size_t index, const explore::Outcome& outcome) {
          note_run(index + 1, {std::move(running.extract(index).mapped()), RunResult(outcome)});
          progress(report_.runs);
        },
        [this] { return slow_failures_ >= kMaxSlowFailures; });
    if (report_.runs <= count) {
      report_.notes.push_back(
          fmt::format("{} runs were left out, because {} hung or failed slowly.",
                      count + 1 - report_.runs, slow_failures_));
    }
    // If the text does not show the timing, a fault that changes it may have corrupted data.
    if (other_outputs_with_a_fault_ > 0 && other_outputs_ == 0) {
      report_.notes.push_back(fmt::format(
          "With a fault, {} runs succeeded but printed other text. If that text is the program's "
          "result, add --same-output.",
          other_outputs_with_a_fault_));
    }
  }

  std::vector<explore::Task> tasks_for(const std::vector<Perturbations>& schedules) const {
    std::vector<explore::Task> tasks;
    tasks.reserve(schedules.size());
    for (const Perturbations& schedule : schedules) tasks.push_back(task_for(schedule, timeout_));
    return tasks;
  }

  bool has_reported_a_fault(const RunResult& result) const {
    return result.status == request_.reported_status &&
           std::ranges::any_of(result.diagnostics, [](const auto& diagnostic) {
             return diagnostic["rule"] == "fault-injected";
           });
  }

  std::optional<Symptom> symptom_of(const RunResult& result) const {
    const auto error = std::ranges::find_if(result.diagnostics, [](const auto& diagnostic) {
      return diagnostic["severity"] == "error";
    });
    std::string text;
    std::string detail;
    if (error != result.diagnostics.end() && !request_.ignores_errors) {
      text = fmt::format("violated {}{}", error->value("rule", ""), place_of(*error));
    } else if (result.has_hung) {
      text = "hung, and was killed";
    } else if (result.signal != 0) {
      text = fmt::format("was ended by a signal: {}", strsignal(result.signal));
    } else if (result.status != 0 && !has_reported_a_fault(result)) {
      text = fmt::format("exited with the status {}", result.status);
      if (result.status == request_.reported_status) text += ", although no fault was injected";
      if (!result.last_lines.empty()) detail = without_numbers(result.last_lines.back());
    } else if (result.status == 0 && compares_output_ && result.output_hash != first_output_) {
      text = "succeeded with other output than the unperturbed run";
    } else {
      return std::nullopt;
    }
    return Symptom{text, text + detail};
  }

  void note_run(std::size_t seed, Trial trial) {
    const RunResult& result = trial.result;
    const bool has_a_fault = !trial.schedule.empty() && trial.schedule.front().is_fault();
    ++report_.runs;
    report_.fault_runs += has_a_fault ? 1 : 0;
    const std::optional<Symptom> symptom = symptom_of(result);
    if (!symptom) return note_pass(result, seed, has_a_fault);

    slow_failures_ += result.has_hung || result.time > timeout_ / 2 ? 1 : 0;
    if (seed == 0) unperturbed_symptom_ = symptom->key;
    // A violation has a source line, so it is one bug whichever fault leads to it.
    const bool is_new_with_fault = has_a_fault && symptom->key != unperturbed_symptom_ &&
                                   !symptom->text.starts_with("violated");
    const std::string key = symptom->key + (is_new_with_fault ? trial.schedule.front().kind : "");
    Failure& group =
        groups_.try_emplace(key, Failure{trial, symptom->text, {}, seed}).first->second;
    group.seeds.push_back(seed);
    // The simplest run is the quickest to reduce. Runs end in any order, so the seed breaks a tie.
    if (std::pair(result.applied.size(), seed) <
        std::pair(group.trial.result.applied.size(), group.seed)) {
      group.trial = std::move(trial);
      group.seed = seed;
    }
  }

  void note_pass(const RunResult& result, std::size_t seed, bool has_a_fault) {
    report_.reported_faults += result.status != 0 ? 1 : 0;
    if (seed != 0 && result.status == 0 && result.output_hash != first_output_)
      ++(has_a_fault ? other_outputs_with_a_fault_ : other_outputs_);
    if (has_a_fault) return;
    for (const nlohmann::ordered_json& diagnostic : result.diagnostics) {
      if (diagnostic["severity"] == "error") continue;
      const std::string key = diagnostic.value("rule", "") + place_of(diagnostic);
      ++warnings_.try_emplace(key, Warning{diagnostic}).first->second.runs;
    }
  }

  std::optional<Trial> first_failure(const std::vector<Perturbations>& candidates,
                                     const std::string& key) {
    std::map<std::size_t, RunResult> failed;
    ranks_.run(
        tasks_for(candidates),
        [&](std::size_t index, const explore::Outcome& outcome) {
          RunResult result(outcome);
          const std::optional<Symptom> symptom = symptom_of(result);
          if (symptom && symptom->key == key) failed.emplace(index, std::move(result));
        },
        [&] { return !failed.empty(); });
    if (failed.empty()) return std::nullopt;
    return Trial{candidates[failed.begin()->first], std::move(failed.begin()->second)};
  }

  void reduce_failure(Failure& failure) {
    const std::string key = symptom_of(failure.trial.result).value_or(Symptom{}).key;
    const bool is_quick = failure.trial.result.time < timeout_ / 5;
    std::optional<Trial> reduced = reduce(
        failure.trial, opportunities_,
        [&](const auto& candidates) { return first_failure(candidates, key); }, is_quick);
    failure.repeats = reduced.has_value();
    if (reduced) failure.trial = *std::move(reduced);
  }

  void reduce_and_merge() {
    std::vector<Failure> failures;
    failures.reserve(groups_.size());
    for (auto& [key, group] : groups_) failures.push_back(std::move(group));
    const auto simplest_first = [](const Failure& failure) {
      return std::tuple(failure.trial.result.applied.size(), SIZE_MAX - failure.seeds.size(),
                        failure.seed);
    };
    std::ranges::sort(failures, {}, simplest_first);
    const Observer::Progress progress =
        observer_.start_progress(failures.size(), Observer::Unit::kTasks);
    std::size_t done = 0;
    for (Failure& failure : failures) {
      if (failure.seed != 0 && done < kMaxReductions) reduce_failure(failure);
      failure.trial.schedule = failure.trial.exact_schedule();
      progress(++done);
    }
    std::ranges::sort(failures, {}, simplest_first);
    for (Failure& failure : failures) {
      const auto simpler = std::ranges::find_if(
          report_.failures, [&](const Failure& other) { return has_cause_of(failure, other); });
      if (simpler == report_.failures.end()) {
        report_.failures.push_back(std::move(failure));
      } else {
        simpler->seeds.insert(simpler->seeds.end(), failure.seeds.begin(), failure.seeds.end());
      }
    }
    for (Failure& failure : report_.failures) std::ranges::sort(failure.seeds);
  }

  const StressRequest& request_;
  explore::Ranks& ranks_;
  Observer& observer_;
  Seconds timeout_ = request_.timeout.value_or(kFirstTimeout);
  StressReport report_;
  std::vector<Opportunity> opportunities_;
  std::map<std::string, Failure> groups_;  // by symptom
  std::map<std::string, Warning> warnings_;
  std::string unperturbed_symptom_;
  std::uint64_t first_output_ = 0;
  bool compares_output_ = false;
  std::size_t other_outputs_ = 0;
  std::size_t other_outputs_with_a_fault_ = 0;
  std::size_t slow_failures_ = 0;
};

}  // namespace

StressReport run_stress(const StressRequest& request, explore::Ranks& ranks, Observer& observer) {
  return Campaign(request, ranks, observer).run();
}

}  // namespace rc1000::stress
