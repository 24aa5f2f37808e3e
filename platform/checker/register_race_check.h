// Finds a read-modify-write of a register that can lose another thread's write.
//
// This is a lockset check with vector clocks. Two writes conflict if no lock is held for both, and
// neither is ordered before the other by a thread's start or end, a completion, or a handler's
// installation or removal.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "platform/checker/callers.h"
#include "platform/machine/device.h"

namespace rc1000::platform {

// For each thread, how many of its register writes are known to have happened.
using VectorClock = std::map<ThreadId, std::uint64_t>;

class RegisterRaceCheck {
 public:
  explicit RegisterRaceCheck(const Scheduler& scheduler) : scheduler_(scheduler) {}

  // Whatever a thread does before release() is ordered before what follows acquire() of that clock.
  void release(VectorClock& clock);
  void acquire(const VectorClock& clock);
  void thread_ended() { threads_.erase(scheduler_.current_thread()); }

  void locked(const void* lock);
  void unlocked(const void* lock);

  // `value` is what was read or written.
  void accessed(const Cause& call, Device& device, const CpuAccess& access, std::uint32_t value);

 private:
  using Place = std::tuple<Device*, std::optional<unsigned>, std::uint64_t>;  // BAR and offset
  using Locks = std::vector<const void*>;
  struct Read {
    Place place;
    std::uint32_t value;
    Cause call;
    Locks locks;  // that have been held ever since
  };
  struct Thread {
    VectorClock clock;
    Locks locks;
    std::vector<Read> reads;  // the latest few
    // A handler's first access is the first at which the device can have interrupted.
    bool has_accessed = false;
  };
  struct Write {
    ThreadId thread;
    std::uint64_t number;  // among that thread's writes
    Cause call;
    Locks locks;
    std::optional<Cause> read;  // if it is a read-modify-write
    bool changes;
  };
  struct RegisterState {
    std::optional<std::uint32_t> value;
    std::vector<Write> writes;  // the latest of each kind
  };

  void wrote(Thread& self, const Place& place, const CpuAccess& access, const Cause& call);
  static void check_pair(const Write& modifying, const Write& other, Device& device,
                         const CpuAccess& access);

  const Scheduler& scheduler_;
  bool has_threads_ = false;  // until then, every access is ordered before all others
  std::map<ThreadId, Thread> threads_;
  std::map<Place, RegisterState> registers_;
};

}  // namespace rc1000::platform
