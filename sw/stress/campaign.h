// `rc1000 stress`: runs a program under many schedules, and reduces and groups its failures.
#pragma once

#include <rc1000/host.h>

#include <optional>
#include <string>
#include <vector>

#include "base/observer.h"
#include "sw/explore/ranks.h"
#include "sw/stress/reduction.h"

namespace rc1000::stress {

inline constexpr std::size_t kDefaultRuns = 200;
inline constexpr std::size_t kFaultRunsPerRun = 5;

struct StressRequest {
  std::size_t runs = kDefaultRuns;  // including the unperturbed one
  std::uint64_t seed = 1;
  bool injects_faults = false;
  int reported_status = RC1000_EXIT_FAULT_REPORTED;
  bool compares_output = false;  // binary output is compared in any case
  bool ignores_errors = false;   // only the status decides
  std::optional<Seconds> timeout;
  std::optional<std::string> trace;  // of the first failure
};

// The runs that have failed for one cause.
struct Failure {
  Trial trial;
  std::string symptom;             // as in "crashed with SIGSEGV"
  std::vector<std::size_t> seeds;  // the runs' numbers; the unperturbed run is 0
  std::size_t seed = 0;            // of the run that `trial` was reduced from
  bool repeats = true;
};

struct Warning {
  nlohmann::ordered_json diagnostic;
  std::size_t runs = 0;
};

struct StressReport {
  std::size_t runs = 0;  // in all
  std::size_t fault_runs = 0;
  std::uint64_t fault_opportunities = 0;
  std::size_t reported_faults = 0;  // runs that ended with `reported_status`
  std::vector<Failure> failures;
  std::vector<Warning> warnings;  // of runs that passed with no fault
  std::vector<std::string> notes;
};

// Call it on the root rank.
StressReport run_stress(const StressRequest& request, explore::Ranks& ranks, Observer& observer);

}  // namespace rc1000::stress
