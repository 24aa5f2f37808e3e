// Errors and warnings about a run. The models report them here, and print nothing themselves.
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

// The origin of an event in the machine: the id of the trace record that led to it (0 without a
// trace), and the host API call that started the chain of transactions, with its source location.
struct Cause {
  std::uint64_t id = 0;
  const char* file = nullptr;
  int line = 0;
  std::uint32_t thread = 0;    // receives errors found after the call has returned
  std::uint64_t call = 0;      // calls are counted from 1
  bool is_secret = false;      // redact the call's value in traces and messages
  bool is_in_handler = false;  // `thread` is then the one that installed the handler

  // Returns the same host API call, with `transaction` as the parent trace record.
  Cause through(std::uint64_t transaction) const {
    return {transaction, file, line, thread, call, is_secret, is_in_handler};
  }
};

// Formats the value that a call read or wrote: "0x2b", or "(redacted)".
std::string value_text(std::uint64_t value, const Cause& cause, unsigned min_digits = 1);

// "driver.c:12", or "an unknown line". If the line is 0, `file` is the whole location.
std::string site_of(const Cause& cause);

// The thread that made the call: "main", "thread2" or "the handler".
std::string thread_of(const Cause& cause);

// A rule has been broken.
struct Violation {
  Rule rule;
  std::string message;
  std::string place = {};  // the register and field, as in DMACSR0.START
  Cause cause = {};
  std::string fix = {};                 // overrides the rule's default fix
  std::vector<std::string> state = {};  // for a hang: the state of each thread and device
};

enum class Severity { kWarning, kError };

const char* name_of(Severity severity);

// A rule violation, or a message about the run itself, such as an injected fault.
struct Diagnostic {
  Severity severity = Severity::kWarning;
  std::string rule;  // a stable name, listed in docs/checker.md
  std::string message;
  std::uint64_t time_ps = 0;
  Cause cause;

  // The next four members are set only for a rule violation. See Violation.
  std::optional<Policy> policy;
  std::string place;
  std::string fix;
  std::vector<std::string> state;

  // The device that the diagnostic concerns, such as board1. Empty for the GPU, and for a node's
  // only card.
  std::string device;
};

inline bool is_error(const Diagnostic& diagnostic) {
  return diagnostic.severity == Severity::kError;
}

// One line, such as "what happened [rule, driver.c:12]".
std::string describe(const Diagnostic& diagnostic);

// The JSON object that docs/cli.md describes.
std::string diagnostic_as_json(const Diagnostic& diagnostic);

// Prints describe()'s line on standard error, then a violation's time, register, fix and state.
void print_diagnostic(const Diagnostic& diagnostic);

// Collects a run's diagnostics, and assigns a policy to each violation.
//
// Duplicates are dropped. A rule is reported once for each source line and register, or once for
// each message if there is no source line. After an error, further violations by the same call are
// dropped too.
class Diagnostics {
 public:
  using Listener = std::function<void(const Diagnostic&)>;

  // The listener is called once for each new diagnostic.
  explicit Diagnostics(Listener listener = {});

  Policy policy(Rule rule) const { return policies_[static_cast<std::size_t>(rule)]; }
  void set_policy(Rule rule, Policy policy) { policies_[static_cast<std::size_t>(rule)] = policy; }

  // Replaces the rule's default advice, for a host that needs different advice (a Linux guest).
  void set_fix(Rule rule, std::string fix) { fixes_[rule] = std::move(fix); }

  // Converts a violation into a diagnostic, by its rule's policy. Returns nullopt if the rule is
  // off, or if the violation's call has already failed.
  std::optional<Diagnostic> classify(Violation violation, std::uint64_t time_ps);
  // Stores the diagnostic and calls the listener. Returns false, and does neither, for a duplicate.
  bool report(const Diagnostic& diagnostic);
  const std::vector<Diagnostic>& all() const { return all_; }

 private:
  bool is_new(const Diagnostic& diagnostic);

  Listener listener_;
  std::array<Policy, kRuleCount> policies_{};
  std::map<Rule, std::string> fixes_;
  std::array<std::uint64_t, 16> failed_calls_{};  // a ring of the latest failed calls' numbers
  std::size_t failures_ = 0;
  std::set<std::tuple<std::string, std::string, int, std::string, std::string>> seen_;
  std::map<std::string, unsigned> without_a_line_;  // the number of diagnostics, by rule
  std::vector<Diagnostic> all_;
};

}  // namespace rc1000
