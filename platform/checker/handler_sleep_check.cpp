#include "platform/checker/handler_sleep_check.h"

#include <algorithm>

#include "base/units.h"
#include "models/tlm/reporting.h"
#include "platform/machine/schedule.h"

namespace rc1000::platform {
namespace {

constexpr Picoseconds kLongestSleep = 100 * RC1000_US;
constexpr std::string_view kSleepingCalls[] = {
    "rc1000_delay",           "rc1000_irq_wait",     "rc1000_irq_sleep",
    "rc1000_completion_wait", "rc1000_lock_acquire", "rc1000_thread_join",
    "rc1000_load_design",     "rc1000_send",         "rc1000_receive"};

}  // namespace

// Under a schedule, a handler may be waiting for a thread that has been preempted.
void HandlerSleepCheck::after_call(const Call& call, rc1000_status /*status*/) {
  Caller& caller = call.caller;
  if (!caller.is_handler || caller.slept > kLongestSleep || Schedule::instance().perturbs() ||
      std::ranges::count(kSleepingCalls, name_of_call(caller.function)) == 0) {
    return;
  }
  caller.slept += now() - caller.since;
  if (caller.slept <= kLongestSleep) return;
  flag(recorder_,
       {Rule::kHandlerSleeps,
        fmt::format("{} has slept for {}, the last of it in {}(), and no other "
                    "interrupt of its device is handled meanwhile",
                    caller.name, format_time(caller.slept), name_of_call(caller.function)),
        {},
        call.cause});
}

}  // namespace rc1000::platform
