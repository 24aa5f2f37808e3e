// Simulated threads, locks and completions.
#include <deque>

#include "platform/host_api/machine.h"

using namespace rc1000;
using namespace rc1000::platform;

struct rc1000_thread {
  static constexpr std::string_view kName = "thread";
  bool finished = false;
  sc_core::sc_event changed;
};

struct rc1000_lock {
  static constexpr std::string_view kName = "lock";
  std::deque<ThreadId> queue;  // the holder, then those who wait
  sc_core::sc_event changed;
};

struct rc1000_completion {
  static constexpr std::string_view kName = "completion";
  std::uint64_t signals = 0;
  sc_core::sc_event changed;
};

namespace {

template <typename T>
rc1000_status create(rc1000_node* node, T** handle) {
  return untimed([&](Machine& machine) {
    machine.handles.get(node);
    T*& result = required(handle, T::kName);
    result = machine.handles.add(std::make_shared<T>());
  });
}

bool holds(const Machine& machine, const rc1000_lock& lock) {
  return !lock.queue.empty() && lock.queue.front() == machine.scheduler.current_thread();
}

}  // namespace

rc1000_status rc1000_thread_start_at(RC1000_SITE, rc1000_node* node, rc1000_thread_body body,
                                     void* context, rc1000_thread** thread) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    machine.handles.get(node);
    required(body, "body");
    rc1000_thread*& result = required(thread, "thread");
    const auto state = std::make_shared<rc1000_thread>();
    result = machine.handles.add(state);
    machine.scheduler.spawn([&machine, state, body, context, cause = call.cause] {
      run_user_code(machine, cause, [=] { body(context); });
      machine.callers.erase(machine.scheduler.current_thread());
      state->finished = true;
      state->changed.notify(sc_core::SC_ZERO_TIME);
    });
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): it loses sight of std::function
  });
}

rc1000_status rc1000_thread_join_at(RC1000_SITE, rc1000_thread* thread) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call&) {
    const auto state = machine.handles.get(thread);
    machine.scheduler.await([&] { return state->finished; }, state->changed, RC1000_FOREVER,
                            "a thread to end", Scheduler::Awaits::kThread);
    machine.handles.remove(thread);
  });
}

rc1000_status rc1000_lock_create(rc1000_node* node, rc1000_lock** lock) {
  return create(node, lock);
}

rc1000_status rc1000_lock_destroy(rc1000_lock* lock) {
  return untimed([&](Machine& machine) {
    if (!machine.handles.get(lock)->queue.empty()) throw Error(RC1000_E_BUSY, "the lock is held");
    machine.handles.remove(lock);
  });
}

rc1000_status rc1000_lock_acquire_at(RC1000_SITE, rc1000_lock* lock) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call&) {
    const auto state = machine.handles.get(lock);
    if (holds(machine, *state))
      throw Error(RC1000_E_DEADLOCK, "this thread already holds the lock");
    state->queue.push_back(machine.scheduler.current_thread());
    try {
      machine.scheduler.await([&] { return holds(machine, *state); }, state->changed,
                              RC1000_FOREVER, "a lock");
    } catch (const Error&) {
      std::erase(state->queue, machine.scheduler.current_thread());
      throw;
    }
  });
}

rc1000_status rc1000_lock_release_at(RC1000_SITE, rc1000_lock* lock) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call&) {
    const auto state = machine.handles.get(lock);
    if (!holds(machine, *state))
      throw Error(RC1000_E_ARGUMENT, "this thread does not hold the lock");
    state->queue.pop_front();
    state->changed.notify(sc_core::SC_ZERO_TIME);
  });
}

rc1000_status rc1000_completion_create(rc1000_node* node, rc1000_completion** completion) {
  return create(node, completion);
}

rc1000_status rc1000_completion_destroy(rc1000_completion* completion) {
  return untimed([&](Machine& machine) { machine.handles.remove(completion); });
}

rc1000_status rc1000_completion_signal_at(RC1000_SITE, rc1000_completion* completion) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call&) {
    const auto state = machine.handles.get(completion);
    ++state->signals;
    state->changed.notify(sc_core::SC_ZERO_TIME);
  });
}

rc1000_status rc1000_completion_wait_at(RC1000_SITE, rc1000_completion* completion,
                                        rc1000_time timeout) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call&) {
    const auto state = machine.handles.get(completion);
    if (!machine.scheduler.await([&] { return state->signals > 0; }, state->changed, timeout,
                                 "a completion")) {
      throw Error(RC1000_E_TIMEOUT, "the completion was not signalled within {}",
                  format_quantity(timeout, Dimension::kTime));
    }
    --state->signals;
  });
}
