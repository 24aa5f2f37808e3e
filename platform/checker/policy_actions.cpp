#include "platform/checker/policy_actions.h"

#include "platform/checker/policies.h"
#include "platform/checker/unfetched_errors.h"

namespace rc1000::platform {
namespace {

rc1000_status status_for(const Diagnostic& violation) {
  for (const Rule rule :
       {Rule::kDeadlock, Rule::kEndlessPoll, Rule::kLongWait, Rule::kDesignSilent}) {
    if (violation.rule == info_of(rule).name) return RC1000_E_DEADLOCK;
  }
  return RC1000_E_RULE;
}

void keep_first(std::optional<Error>& pending, const Error& failure) {
  if (!pending) pending = failure;
}

void throw_if_any(std::optional<Error>& failure) {
  if (!failure) return;
  add_unfetched_error(failure->what());
  throw *std::exchange(failure, std::nullopt);
}

}  // namespace

void fail_for_own_violation(const Call& call) {
  throw_if_any(call.caller.own_failure);
}

void fail_for_violations(const Call& call) {
  fail_for_own_violation(call);
  throw_if_any(call.caller.late_failure);
}

PolicyActions::PolicyActions(Callers& callers, Scheduler& scheduler, Recording& recording)
    : callers_(callers), scheduler_(scheduler), recording_(recording) {
  recording.recorder().watch(
      [this](const Diagnostic& diagnostic, bool is_new) { apply(diagnostic, is_new); });
}

void PolicyActions::apply(const Diagnostic& diagnostic, bool is_new) {
  if (is_new) scheduler_.on_programs_stack([diagnostic] { show_to_debugger(diagnostic); });
  if (diagnostic.policy == Policy::kFail) assign_failure(diagnostic);
  if (diagnostic.policy == Policy::kAbort) {
    assign_failure(diagnostic);  // stops the access until the abort happens
    abort_program(reason_to_abort(diagnostic));
  }
}

void PolicyActions::assign_failure(const Diagnostic& violation) {
  const Cause& cause = violation.cause;
  const Error failure(status_for(violation), "{}", describe(violation));
  for (auto& [thread, caller] : callers_) {
    if (caller.function != nullptr && cause.call != 0 && caller.call.call == cause.call) {
      return keep_first(caller.own_failure, failure);
    }
  }
  Caller* owner = callers_.find(cause.thread);
  keep_first((owner != nullptr ? owner : callers_.find(0))->late_failure, failure);
  scheduler_.wake_all();
}

std::optional<Error> PolicyActions::unreported_failure() const {
  for (const auto& [thread, caller] : callers_) {
    if (caller.late_failure) return caller.late_failure;
  }
  return std::nullopt;
}

void PolicyActions::abort_program(const std::string& reason) {
  scheduler_.on_programs_stack([this, reason] {
    recording_.finalise(reason);
    abort_for(reason);
  });
}

}  // namespace rc1000::platform
