// Applies the setting stress.schedule, and the faults that a program arms. Under `rc1000 stress` it
// also writes the run's report.
//
// An opportunity is an event that could be perturbed. Opportunities are counted by kind and source
// line over the whole process, so that one schedule can cover a program that opens several
// machines.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "base/descriptor.h"
#include "models/tlm/fault.h"
#include "platform/settings/perturbation.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {

// `rc1000 stress` names a file in this variable. Each process appends lines of JSON to it:
//
//   {"diagnostic": {...}}                         as in `run --json`
//   {"applied": "after@a.c:3#1+6us", "text": "", "place": ""}
//                                                 a later line for the same event replaces it
//   {"kind": "", "site": "", "count": 1, "concurrent": [1]}
//                                                 opportunities, if the schedule is empty
//   {"calls": 16384}                              shows that the run is making progress
inline constexpr const char* kStressReportVariable = "RC1000_STRESS_REPORT";

class Schedule {
 public:
  // The schedule applies to the machine that is built while this object exists.
  class Scope {
   public:
    explicit Scope(const Settings& settings) { instance().start(settings); }
    ~Scope() { instance().finish(); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
  };

  static Schedule& instance();

  // Whether opportunities must be passed to at().
  bool is_active() const { return perturbs() || is_surveying_; }
  bool perturbs() const { return !chosen_.empty(); }
  bool awaits(std::string_view kind) const;

  // Counts an opportunity, and returns its perturbation or null. An opportunity is concurrent if a
  // device or another thread is active, and `rc1000 stress` prefers those.
  const Perturbation* at(std::string_view kind, const Cause& cause,
                         const std::function<bool()>& is_concurrent = {});
  // Reports a perturbation that has been applied, with the duration that it really had.
  // Perturbations with the same `place` are the same cause of a failure; by default it is the site.
  void explain(Perturbation applied, Picoseconds duration, const std::string& text,
               const std::string& place = {}) const;

  // `kind` is a constant of `perturb`. `subject` has a {} for the source line, as in "the write at
  // {}".
  Latency latency(std::string_view kind, const char* subject) const;

  // For Fault::Plan::is_chosen. A schedule applies only if the device `is_exposed` to faults.
  std::function<bool()> fault_chooser(std::string_view fault, std::string_view device,
                                      unsigned node, bool is_exposed);
  // Returns false if the device has no such fault.
  bool arm(const std::string& fault, const std::string& device, unsigned node, std::uint64_t skip);

  // A fault's site is that of the latest call.
  void note_call(const Cause& call);
  void report(const Diagnostic& diagnostic) const;
  // Reports the opportunities so far. The end of a Scope does this too.
  void finish();

 private:
  struct Opportunities {
    std::uint64_t count = 0;
    // A sample of the concurrent ones: each `stride`-th, and the latest.
    std::vector<std::uint64_t> concurrent;
    std::uint64_t concurrent_count = 0;
    std::uint64_t stride = 1;
    std::uint64_t latest = 0;

    void note_concurrent();
  };
  using Key = std::pair<std::string, std::string>;  // kind and site

  Schedule() = default;
  void start(const Settings& settings);
  bool injects(const std::string& fault);
  void warn_of_unreached_events() const;
  void write(const Details& line) const { report_.write(line.json() + "\n"); }

  std::map<std::pair<Key, std::uint64_t>, Perturbation> chosen_;  // by key and occurrence
  std::map<Key, Opportunities> opportunities_;
  std::map<std::string, bool> has_occurred_;  // by perturbation
  // By fault, device and node: the opportunities until an armed fault is injected, or 0.
  std::map<std::tuple<std::string, std::string, unsigned>, std::uint64_t> countdowns_;
  Descriptor report_;
  bool is_surveying_ = false;
  Cause latest_call_;
  std::uint64_t calls_ = 0;
};

// Returns a listener that also writes each diagnostic to the report.
Diagnostics::Listener with_stress_report(Diagnostics::Listener listener);

}  // namespace rc1000::platform
