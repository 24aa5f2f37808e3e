#include "platform/checker/waits.h"

#include "base/at_exit.h"
#include "models/tlm/kernel_time.h"
#include "platform/settings/quantity.h"

namespace rc1000::platform {

bool Waits::block(const Call& call, const Wait& wait) {
  using enum Scheduler::WaitResult;
  Caller& caller = call.caller;
  caller.awaited = &wait.what;
  const AtExit clear([&caller] { caller.awaited = nullptr; });  // the call may continue afterwards
  caller.until = later_by(now(), wait.timeout);
  const auto is_interrupted = [&] { return wait.ends_at_a_violation && caller.late_failure; };
  const Scheduler::WaitResult result =
      scheduler_.await([&] { return is_interrupted() || wait.is_satisfied(); }, wait.changed,
                       wait.timeout, wait.kind);
  if (is_interrupted()) fail_for_violations(call);
  if (result == kSatisfied) {
    if (wait.ends_at_a_violation) loops_.note_progress();
    return true;
  }

  // The limit on loops is checked first, because a call that has failed gets no more diagnostics.
  loops_.note_poll(call, {Poll::Kind::kWait, static_cast<std::uint64_t>(call.cause.line)});
  fail_for_own_violation(call);
  if (wait.may_time_out) return false;
  if (result == kDeadlock && wait.at_deadlock) wait.at_deadlock();
  const std::string message =
      result == kTimedOut
          ? fmt::format("{} did not come within {}", wait.what(),
                        format_quantity(wait.timeout, Dimension::kTime))
          : fmt::format("the wait for {} can never end: the whole machine is idle", wait.what());
  hangs_.report(result == kTimedOut ? Rule::kTimeout : Rule::kDeadlock, message, {}, call.cause);
  const std::string reason = wait.device != nullptr ? wait.device->summary() : "";
  throw Error(result == kTimedOut ? RC1000_E_TIMEOUT : RC1000_E_DEADLOCK, "{}{}{}", message,
              reason.empty() ? "" : "; ", reason);
}

}  // namespace rc1000::platform
