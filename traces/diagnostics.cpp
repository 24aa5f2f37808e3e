#include "traces/diagnostics.h"

#include <fmt/core.h>

namespace rc1000 {

const char* name_of(Severity severity) {
  return severity == Severity::kError ? "error" : "warning";
}

std::string describe(const Diagnostic& diagnostic) {
  const Cause& cause = diagnostic.cause;
  const std::string site =
      cause.file != nullptr ? fmt::format(", {}:{}", cause.file, cause.line) : "";
  return fmt::format("{}: {} [{}{}]", name_of(diagnostic.severity), diagnostic.message,
                     diagnostic.rule, site);
}

bool Diagnostics::report(Diagnostic diagnostic) {
  const Cause& cause = diagnostic.cause;
  const std::string origin = cause.file != nullptr ? cause.file : diagnostic.message;
  if (!seen_.emplace(diagnostic.rule, origin, cause.line).second) return false;
  all_.push_back(std::move(diagnostic));
  if (listener_) listener_(all_.back());
  return true;
}

}  // namespace rc1000
