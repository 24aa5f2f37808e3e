// What the models have to tell the user. They print nothing themselves.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace rc1000 {

// Why something happens in the machine: the transaction that led to it, which is 0 without a
// trace, and the place of the host API call at the root of it all.
struct Cause {
  std::uint64_t id = 0;
  const char* file = nullptr;
  int line = 0;
};

enum class Severity { kWarning, kError };

const char* name_of(Severity severity);

struct Diagnostic {
  Severity severity = Severity::kWarning;
  std::string rule;  // a stable name, listed in docs/programming.md
  std::string message;
  std::uint64_t time_ps = 0;
  Cause cause;
};

inline bool is_error(const Diagnostic& diagnostic) {
  return diagnostic.severity == Severity::kError;
}

// One line, such as "warning: what happened [rule, driver.c:12]".
std::string describe(const Diagnostic& diagnostic);

// Collects a run's diagnostics. A mistake in a loop is one finding: a rule is reported once for
// each line of the program that breaks it, or once for each message where no line is to blame.
class Diagnostics {
 public:
  using Listener = std::function<void(const Diagnostic&)>;

  explicit Diagnostics(Listener listener = {}) : listener_(std::move(listener)) {}

  // False if it is a repeat.
  bool report(Diagnostic diagnostic);
  const std::vector<Diagnostic>& all() const { return all_; }

 private:
  Listener listener_;
  std::set<std::tuple<std::string, std::string, int>> seen_;
  std::vector<Diagnostic> all_;
};

}  // namespace rc1000
