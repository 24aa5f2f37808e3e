// Preempts the program's threads before and after their calls, as the schedule says, and explains
// what happened meanwhile.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "platform/checker/callers.h"
#include "platform/machine/node.h"
#include "platform/machine/schedule.h"

namespace rc1000::platform {

// Such as "the read at drv.c:30".
std::string title_of_call(const Call& call);

class Preemption {
 public:
  Preemption(Callers& callers, const Nodes& nodes, Scheduler& scheduler)
      : callers_(callers), nodes_(nodes), scheduler_(scheduler) {}

  // Both block. Call them only while the schedule is active.
  void before_call(const Call& call);
  void after_call(const Call& call);
  void note_write(const Call& call, Device& device, const CpuAccess& access);
  // Called when a thread or a handler returns.
  void returned();

  // Pauses before the call, unless the kind is `after`, and explains the pause.
  void preempt(const Perturbation& chosen, const Call& call);
  // Suspends the calling thread for `duration`. With `may_end_early`, it resumes when the rest of
  // the machine has nothing more to do, or when a longer pause could cause a timeout.
  void pause(Caller& caller, Picoseconds duration, bool may_end_early);
  // Whether a device or another thread is active.
  bool is_concurrent(const Caller& caller) const;

 private:
  struct Activity {
    std::vector<std::string> registers;  // that it wrote
    bool has_signalled = false;
    bool waits_for_a_lock = false;
  };
  struct Pause {
    Perturbation chosen;
    std::string thread;
    std::string from;  // the calls on either side, where they are known
    std::string to;
    std::map<std::string, Activity> others = {};  // what other threads did meanwhile
    const char* device = nullptr;
  };
  struct Thread {
    std::string last_call;
    unsigned calls_since_time = UINT16_MAX;  // since it last read the time
    std::optional<Pause> pause;              // until the call after it is known
    bool is_paused = false;
    Picoseconds preempted = 0;  // in this call
  };

  void maybe_preempt(std::string_view kind, const Call& call);
  void explain(const Pause& pause) const;
  void note(const Call& call, const std::string& written = {});
  bool has_active_device(const Caller& caller) const;
  bool has_active_thread(const Caller& self) const;
  bool is_a_timeout_near() const;

  Schedule& schedule_ = Schedule::instance();
  Callers& callers_;
  const Nodes& nodes_;
  Scheduler& scheduler_;
  std::map<ThreadId, Thread> threads_;
};

}  // namespace rc1000::platform
