// Lets a program with its own main() make blocking calls into the simulation, and runs its
// simulated threads.
//
// A call from outside the kernel is passed to one SC_THREAD, and the kernel runs until that thread
// has finished it. A call from a simulated thread runs directly.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <systemc>
#include <unordered_map>
#include <vector>

#include "models/tlm/clock.h"

namespace rc1000::platform {

// Counts up as threads are started. All calls from outside are thread 0.
using ThreadId = std::uint32_t;

// Simulated time ends after about 100 days, well before the kernel's counter would wrap.
inline constexpr Picoseconds kEndOfTime = Picoseconds{1} << 63;

class Scheduler : public sc_core::sc_module {
 public:
  // The order in which waits are ended at a deadlock. Ending a thread's wait for a resource may let
  // that thread finish, so waits for a thread are ended last.
  enum class Awaits { kResource, kThread };

  explicit Scheduler(const sc_core::sc_module_name& name);

  // Whether the calling operating-system thread is running the kernel.
  static bool inside();
  ThreadId current_thread() const;

  // Runs `body`, which may wait(), after `delay`, and passes on what it throws.
  void call(const std::function<void()>& body, Picoseconds delay = 0);

  // Starts a simulated thread. `body` must not throw.
  ThreadId spawn(std::function<void()> body);

  // Waits for this thread's turn: threads that woke at the same instant resume in the order of
  // their ids. SystemC's own order depends on which other events exist, and so would change with
  // tracing and with simulation.shortcuts (optimisations that skip events).
  void take_turn();

  // Suspends until `condition` holds. It is tested whenever `event` fires or wake_all() is called.
  // Each time the whole machine becomes idle, one wait without a timeout ends with kDeadlock.
  enum class WaitResult { kSatisfied, kTimedOut, kDeadlock };
  WaitResult await(const std::function<bool()>& condition, const sc_core::sc_event& event,
                   Picoseconds timeout, Awaits kind);
  void wake_all() { woken_.notify(sc_core::SC_ZERO_TIME); }

  // Runs `action` on a stack that contains the program's own frames, for a debugger's backtrace. In
  // a simulated thread it runs immediately. Otherwise call() runs it, before simulated time
  // advances.
  void on_programs_stack(std::function<void()> action);

 private:
  SC_HAS_PROCESS(Scheduler);

  void serve();
  void run_until_done_or_idle();
  std::exception_ptr attempt(const std::function<void()>& body);

  const std::function<void()>* body_ = nullptr;  // of the call from outside that is in progress
  std::exception_ptr thrown_;
  bool broken_ = false;
  sc_core::sc_event called_;
  sc_core::sc_event returned_;

  std::unordered_map<const sc_core::sc_object*, ThreadId> threads_;  // from spawn()
  ThreadId last_thread_ = 0;
  // The threads that are in take_turn(). A thread that is suspended there has an event.
  std::map<ThreadId, std::unique_ptr<sc_core::sc_event>> due_;

  std::set<std::pair<Awaits, ThreadId>> waits_without_timeout_;
  std::optional<ThreadId> deadlocked_thread_;
  sc_core::sc_event woken_;

  std::vector<std::function<void()>> for_programs_stack_;
};

}  // namespace rc1000::platform
