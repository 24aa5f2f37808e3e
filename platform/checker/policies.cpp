#include "platform/checker/policies.h"

#include <fmt/core.h>
#include <rc1000/host.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace rc1000::platform {

void apply_policies(const Settings& settings, Diagnostics& diagnostics) {
  for (const RuleInfo& info : rule_table()) {
    const auto* name = std::ranges::find(kPolicyNames, settings.text(setting_for(info.rule)));
    diagnostics.set_policy(info.rule, static_cast<Policy>(name - std::begin(kPolicyNames)));
  }
}

void show_to_debugger(const Diagnostic& diagnostic) {
  const Cause& cause = diagnostic.cause;
  rc1000_on_finding(diagnostic.rule.c_str(), diagnostic.message.c_str(),
                    cause.file != nullptr ? cause.file : "", cause.line);
}

std::string reason_to_abort(const Diagnostic& violation) {
  return fmt::format("check.{} is abort", violation.rule);
}

void abort_for(const std::string& reason) {
  fmt::print(stderr, "rc1000: aborting, because {}\n", reason);
  std::fflush(nullptr);
  std::abort();
}

}  // namespace rc1000::platform
