// Blocking waits, with deadlock and timeout detection. A report names the blocked thread and its
// wait condition, and lists the state of every thread and device.
#pragma once

#include <functional>
#include <string>

#include "platform/checker/loop_check.h"

namespace rc1000::platform {

struct Wait {
  std::function<std::string()> what;  // as in "an interrupt from the GPU"
  std::function<bool()> is_satisfied;
  const sc_core::sc_event& changed;
  Picoseconds timeout = RC1000_FOREVER;

  Scheduler::Awaits kind = Scheduler::Awaits::kResource;
  bool ends_at_a_violation = false;  // a pending failure of this thread ends the wait
  bool may_time_out = false;         // then neither a timeout nor an idle machine is an error
  Device* device = nullptr;
  std::function<void()> at_deadlock;  // may throw a more specific error
};

class Waits {
 public:
  Waits(Scheduler& scheduler, LoopCheck& loops, HangReporter& hangs)
      : scheduler_(scheduler), loops_(loops), hangs_(hangs) {}

  // Returns true if the condition was met. After a deadlock or a timeout it throws, or returns
  // false if `may_time_out` is set.
  bool block(const Call& call, const Wait& wait);

 private:
  Scheduler& scheduler_;
  LoopCheck& loops_;
  HangReporter& hangs_;
};

}  // namespace rc1000::platform
