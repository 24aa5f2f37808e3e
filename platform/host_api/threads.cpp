// Simulated threads, locks and completions.
#include <deque>

#include "base/at_exit.h"
#include "platform/host_api/call.h"

using namespace rc1000;
using namespace rc1000::platform;

struct rc1000_thread {
  static constexpr std::string_view kName = "thread";
  static constexpr std::string_view kReleaseCall = "rc1000_thread_join";
  ThreadId id = 0;
  VectorClock clock;  // of its start, and then of its end
  bool finished = false;
  sc_core::sc_event changed;
};

struct rc1000_lock {
  static constexpr std::string_view kName = "lock";
  static constexpr std::string_view kReleaseCall = "rc1000_lock_destroy";
  Cause made;
  std::deque<ThreadId> queue;  // the thread that holds the lock, then the waiting threads
  sc_core::sc_event changed;
};

struct rc1000_completion {
  static constexpr std::string_view kName = "completion";
  static constexpr std::string_view kReleaseCall = "rc1000_completion_destroy";
  Cause made;
  VectorClock clock;
  std::uint64_t signals = 0;
  unsigned waiters = 0;
  sc_core::sc_event changed;
};

namespace {

template <typename T>
rc1000_status create(const Site& site, rc1000_node* node, T** handle) {
  return untimed(site, [&](Machine& machine) {
    machine.handles.get(node);
    T*& result = required(handle, T::kName);
    const auto object = std::make_shared<T>();
    object->made = machine.checker.callers.cause_at(site);
    result = machine.handles.add(object, object->made);
  });
}

bool holds(const Machine& machine, const rc1000_lock& lock) {
  return !lock.queue.empty() && lock.queue.front() == machine.scheduler.current_thread();
}

std::string title_of(Machine& machine, const rc1000_lock& lock) {
  const Caller* holder = machine.checker.callers.find(lock.queue.front());
  return fmt::format("the lock from {} (held by {})", site_of(lock.made),
                     holder != nullptr ? holder->name : "a thread that has ended");
}

}  // namespace

rc1000_status rc1000_thread_start_at(RC1000_SITE, rc1000_node* node, rc1000_thread_body body,
                                     void* context, rc1000_thread** thread) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    const unsigned home = machine.handles.get(node)->model.number;
    required(body, "body");
    rc1000_thread*& result = required(thread, "thread");
    const auto state = std::make_shared<rc1000_thread>();
    result = machine.handles.add(state, call.cause);
    machine.checker.loops.note_progress();
    machine.checker.races.release(state->clock);
    state->id = machine.scheduler.spawn([&machine, home, state, body, context, cause = call.cause] {
      machine.checker.callers.current(home);
      machine.checker.races.acquire(state->clock);
      run_user_code(machine, cause, cause, [=] { body(context); });
      machine.checker.races.release(state->clock);
      machine.checker.races.thread_ended();
      machine.checker.callers.remove(state->id);
      state->finished = true;
      state->changed.notify(sc_core::SC_ZERO_TIME);
    });
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): false positive on std::function
  });
}

rc1000_status rc1000_thread_join_at(RC1000_SITE, rc1000_thread* thread) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    const auto state = machine.handles.get(thread);
    machine.checker.waits.block(
        call, {.what = [&] { return fmt::format("the end of thread{}", state->id); },
               .is_satisfied = [&] { return state->finished; },
               .changed = state->changed,
               .kind = Scheduler::Awaits::kThread});
    machine.checker.races.acquire(state->clock);
    machine.handles.remove(thread);
  });
}

rc1000_status rc1000_lock_create_at(RC1000_SITE, rc1000_node* node, rc1000_lock** lock) {
  return create({__func__, file, line}, node, lock);
}

rc1000_status rc1000_lock_destroy_at(RC1000_SITE, rc1000_lock* lock) {
  return untimed({__func__, file, line}, [&](Machine& machine) {
    if (!machine.handles.get(lock)->queue.empty()) throw Error(RC1000_E_BUSY, "the lock is held");
    machine.handles.remove(lock);
  });
}

rc1000_status rc1000_lock_acquire_at(RC1000_SITE, rc1000_lock* lock) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    const auto state = machine.handles.get(lock);
    if (holds(machine, *state)) {
      const std::string message = fmt::format(
          "this thread already holds the lock from {}{}", site_of(state->made),
          state->queue.front() == 0 ? "; all operating-system threads count as one" : "");
      machine.checker.hangs.report(Rule::kDeadlock, message, {}, call.cause);
      throw Error(RC1000_E_DEADLOCK, "{}", message);
    }
    state->queue.push_back(machine.scheduler.current_thread());
    try {
      machine.checker.waits.block(call, {.what = [&] { return title_of(machine, *state); },
                                         .is_satisfied = [&] { return holds(machine, *state); },
                                         .changed = state->changed});
    } catch (const Error&) {
      std::erase(state->queue, machine.scheduler.current_thread());
      throw;
    }
    machine.checker.races.locked(lock);
  });
}

rc1000_status rc1000_lock_release_at(RC1000_SITE, rc1000_lock* lock) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call&) {
    const auto state = machine.handles.get(lock);
    if (!holds(machine, *state))
      throw Error(RC1000_E_ARGUMENT, "this thread does not hold the lock");
    machine.checker.races.unlocked(lock);
    state->queue.pop_front();
    state->changed.notify(sc_core::SC_ZERO_TIME);
  });
}

rc1000_status rc1000_completion_create_at(RC1000_SITE, rc1000_node* node,
                                          rc1000_completion** completion) {
  return create({__func__, file, line}, node, completion);
}

rc1000_status rc1000_completion_destroy_at(RC1000_SITE, rc1000_completion* completion) {
  return untimed({__func__, file, line}, [&](Machine& machine) {
    if (machine.handles.get(completion)->waiters > 0)
      throw Error(RC1000_E_BUSY, "a thread is waiting for the completion");
    machine.handles.remove(completion);
  });
}

rc1000_status rc1000_completion_signal_at(RC1000_SITE, rc1000_completion* completion) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call&) {
    const auto state = machine.handles.get(completion);
    machine.checker.races.release(state->clock);
    ++state->signals;
    state->changed.notify(sc_core::SC_ZERO_TIME);
  });
}

rc1000_status rc1000_completion_wait_at(RC1000_SITE, rc1000_completion* completion,
                                        rc1000_time timeout) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    const auto state = machine.handles.get(completion);
    ++state->waiters;
    const AtExit leave([&] { --state->waiters; });
    machine.checker.waits.block(
        call, {.what =
                   [&] {
                     return fmt::format("a signal of the completion from {}", site_of(state->made));
                   },
               .is_satisfied = [&] { return state->signals > 0; },
               .changed = state->changed,
               .timeout = timeout,
               .ends_at_a_violation = true});
    --state->signals;
    machine.checker.races.acquire(state->clock);
  });
}
