// What the models have to tell the user. They print nothing themselves.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "base/rules.h"

namespace rc1000 {

// Why something happens in the machine: the transaction that led to it, which is 0 without a
// trace, and the host API call at the root of it all.
struct Cause {
  std::uint64_t id = 0;
  const char* file = nullptr;
  int line = 0;
  std::uint32_t thread = 0;  // the one that answers for the call
  std::uint64_t call = 0;    // calls are counted from 1
  bool is_secret = false;    // the value that the call moves must be in no trace and no message

  Cause through(std::uint64_t transaction) const {
    return {transaction, file, line, thread, call, is_secret};
  }
};

// The value that a call has moved, for a message: "0x2b", or "(redacted)".
std::string value_text(std::uint64_t value, const Cause& cause, unsigned least_digits = 1);

// "driver.c:12", or "an unknown line". With line 0, the file stands for a place by itself.
std::string site_of(const Cause& cause);

// A rule has been broken.
struct Violation {
  Rule rule;
  std::string message;
  std::string place = {};  // the register and field that it is about, as in DMACSR0.START
  Cause cause = {};
  std::string fix = {};                 // if the rule's own advice will not do
  std::vector<std::string> state = {};  // of each party to a wait
};

enum class Severity { kWarning, kError };

const char* name_of(Severity severity);

// A finding, or news about the run itself.
struct Diagnostic {
  Severity severity = Severity::kWarning;
  std::string rule;  // a stable name, listed in docs/checker.md
  std::string message;
  std::uint64_t time_ps = 0;
  Cause cause;

  // Only a finding has these.
  std::optional<Policy> policy;
  std::string place;
  std::string fix;
  std::vector<std::string> state;

  // The device that it concerns, such as board1. Empty for the GPU, and for a node's only card.
  std::string device;
};

inline bool is_error(const Diagnostic& diagnostic) {
  return diagnostic.severity == Severity::kError;
}

// One line, such as "what happened [rule, driver.c:12]".
std::string describe(const Diagnostic& diagnostic);

// On standard error: that line, and under it a finding's time, register, mend and state.
void print_diagnostic(const Diagnostic& diagnostic);

// Collects a run's diagnostics, and gives each finding its policy.
//
// One mistake is one finding. A rule is reported once for each line and register, or once for each
// message where no line is to blame. After an error, nothing more is said of the same call.
class Diagnostics {
 public:
  using Listener = std::function<void(const Diagnostic&)>;

  // The listener hears of each diagnostic once.
  explicit Diagnostics(Listener listener = {});

  Policy policy(Rule rule) const { return policies_[static_cast<std::size_t>(rule)]; }
  void set_policy(Rule rule, Policy policy) { policies_[static_cast<std::size_t>(rule)] = policy; }

  // For a host that the rule's own advice does not suit.
  void set_fix(Rule rule, std::string fix) { fixes_[rule] = std::move(fix); }

  // Nothing if its rule is off, or its call has failed already.
  std::optional<Diagnostic> judge(Violation violation, std::uint64_t time_ps);
  // False if it is a repeat.
  bool report(const Diagnostic& diagnostic);
  const std::vector<Diagnostic>& all() const { return all_; }

 private:
  bool is_new(const Diagnostic& diagnostic);

  Listener listener_;
  std::array<Policy, kRuleCount> policies_{};
  std::map<Rule, std::string> fixes_;
  std::array<std::uint64_t, 16> failed_calls_{};  // the latest, in a ring
  std::size_t failures_ = 0;
  std::set<std::tuple<std::string, std::string, int, std::string, std::string>> seen_;
  std::map<std::string, unsigned> without_a_line_;  // by rule
  std::vector<Diagnostic> all_;
};

}  // namespace rc1000
