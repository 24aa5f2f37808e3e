#include "platform/host_api/verdicts.h"

#include "platform/checker/policies.h"

namespace rc1000::platform {
namespace {

rc1000_status status_for(const Diagnostic& violation) {
  for (const Rule rule :
       {Rule::kDeadlock, Rule::kEndlessPoll, Rule::kLongWait, Rule::kDesignSilent}) {
    if (violation.rule == info_of(rule).name) return RC1000_E_DEADLOCK;
  }
  return RC1000_E_RULE;
}

void keep_first(std::optional<Error>& place, const std::optional<Error>& failure) {
  if (!place) place = failure;
}

void assign_failure(Machine& machine, const Diagnostic& violation) {
  const Cause& cause = violation.cause;
  const Error failure(status_for(violation), "{}", describe(violation));
  for (auto& [thread, caller] : machine.callers) {
    if (caller.function != nullptr && cause.call != 0 && caller.call.call == cause.call) {
      return keep_first(caller.own_failure, failure);
    }
  }
  const auto found = machine.callers.find(cause.thread);
  keep_first((found != machine.callers.end() ? found->second : machine.callers.at(0)).late_failure,
             failure);
  machine.scheduler.wake_all();
}

void throw_if_any(std::optional<Error>& failure) {
  if (!failure) return;
  note_violation(failure->what());
  throw *std::exchange(failure, std::nullopt);
}

}  // namespace

void judge(Machine& machine, const Diagnostic& diagnostic, bool is_new) {
  if (is_new) machine.scheduler.on_programs_stack([diagnostic] { show_to_debugger(diagnostic); });
  if (diagnostic.policy == Policy::kFail) assign_failure(machine, diagnostic);
  if (diagnostic.policy == Policy::kAbort) {
    assign_failure(machine, diagnostic);  // so that the access goes no further meanwhile
    abort_program(machine, reason_to_abort(diagnostic));
  }
}

void fail_for_own_violation(const Call& call) {
  throw_if_any(call.caller.own_failure);
}

void fail_for_violations(const Call& call) {
  fail_for_own_violation(call);
  throw_if_any(call.caller.late_failure);
}

void forget_caller(Machine& machine, ThreadId thread) {
  if (const auto ended = machine.callers.extract(thread)) {
    keep_first(machine.callers.at(0).late_failure, ended.mapped().late_failure);
  }
}

std::optional<Error> unreported_failure(const Machine& machine) {
  for (const auto& [thread, caller] : machine.callers) {
    if (caller.late_failure) return caller.late_failure;
  }
  return std::nullopt;
}

void abort_program(Machine& machine, const std::string& reason) {
  machine.scheduler.on_programs_stack([&machine, reason] {
    machine.recording.finalise(reason);
    abort_for(reason);
  });
}

}  // namespace rc1000::platform
