#include "platform/host_api/call.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <mutex>

#include "base/at_exit.h"
#include "models/tlm/kernel_time.h"
#include "models/tlm/reporting.h"
#include "platform/checker/unfetched_errors.h"

namespace rc1000::platform {
namespace {

thread_local bool holds_the_lock = false;
// Not a std::string, which exit() would destroy before an atexit() handler makes its calls.
thread_local std::array<char, kMaxErrorLength + 1> error_outside_the_kernel;

Machine& open_machine() {
  if (!current_machine())
    throw Error(RC1000_E_ARGUMENT, "no machine is open, so the handle is stale");
  return *current_machine();
}

void end_call(const Call& call) {
  Caller& caller = call.caller;
  caller.function = nullptr;
  caller.until = kForever;
  caller.own_failure.reset();
  caller.calls.end(call.cause, now());
}

// This runs outside the kernel, which saves a context switch.
Caller& begin_call(Machine& machine, const Site& site) {
  Callers& callers = machine.checker.callers;
  Caller& caller = callers.current();
  caller.call = caller.calls.add(callers.cause_at(site), [&] {
    Record record{.name = std::string(name_of_call(site.function)), .start = now()};
    if (site.file != nullptr) record.details.add("file", site.file).add("line", site.line);
    return record;
  });
  caller.function = site.function;
  caller.since = now();
  machine.schedule.note_call(caller.call);
  machine.checker.before_call(caller.call);
  return caller;
}

void flag_bad_call(Machine& machine, const Caller& caller, const Error& error) {
  flag(machine.recorder,
       {Rule::kBadCall,
        fmt::format("{}() is rejected: {}", name_of_call(caller.function), error.what()),
        {},
        caller.call});
}

// The checksum lets a replay find that an input has changed. While a DMA is in progress, it would
// depend on how the bursts are merged.
void record_dma_checksum(Machine& machine, const Call& call) {
  if (call.record == nullptr || machine.recorder.redacts_data()) return;
  rc1000_node& node = *machine.handles.get(machine.node_handles[call.caller.node]);
  const std::uint64_t checksum = node.model.host.memory.checksum();
  if (checksum == node.recorded_checksum ||
      std::ranges::any_of(node.model.devices, &Device::has_pending_work)) {
    return;
  }
  node.recorded_checksum = checksum;
  call.record->details.add("dma_checksum", scramble(checksum) >> 32);
}

void perform(Machine& machine, Caller& caller, const TimedBody& body) {
  machine.scheduler.take_turn();
  const Cause cause = caller.call;
  const Call call{cause, caller.calls.find(cause), caller};
  try {
    if (machine.schedule.is_active()) {
      machine.store_buffer.before_call(call);
      machine.preemption.before_call(call);
    }
    body(machine, call);
    if (machine.schedule.is_active()) machine.preemption.after_call(call);
    record_dma_checksum(machine, call);
    if (!caller.own_failure) machine.checker.after_call(call, RC1000_OK);
    fail_for_own_violation(call);
  } catch (const Error& error) {
    if (error.status() == RC1000_E_ARGUMENT) flag_bad_call(machine, caller, error);
    if (caller.own_failure) add_unfetched_error(error.what());
    if (Record* record = caller.calls.find(cause)) record->details.add("error", error.what());
    machine.checker.after_call(call, error.status());
    end_call(call);
    throw;
  } catch (...) {
    end_call(call);
    throw;
  }
  end_call(call);
}

}  // namespace

rc1000_status failed(rc1000_status status, const char* text) {
  if (Scheduler::inside()) {
    current_machine()->checker.callers.current().error = text;
  } else {
    const std::size_t length = strnlen(text, kMaxErrorLength);
    std::memmove(error_outside_the_kernel.data(), text, length);
    error_outside_the_kernel[length] = '\0';
  }
  return status;
}

const char* last_error() {
  return Scheduler::inside() ? current_machine()->checker.callers.current().error.c_str()
                             : error_outside_the_kernel.data();
}

rc1000_status guarded(const std::function<void()>& body) noexcept {
  // Simulated threads run on the operating-system thread that already holds the lock.
  static std::mutex mutex;
  std::unique_lock lock(mutex, std::defer_lock);
  if (!Scheduler::inside()) lock.lock();
  SimulatorLock simulator;
  const std::lock_guard simulating(simulator);
  const AtExit unmark([before = std::exchange(holds_the_lock, true)] { holds_the_lock = before; });
  try {
    body();
    return RC1000_OK;
  } catch (const Error& error) {
    return failed(error.status(), error.what());
  } catch (const std::bad_alloc&) {
    return failed(RC1000_E_MEMORY,
                  "this computer has too little memory for the machine; lower cluster.nodes or "
                  "gpu.memory, or raise the limit of `ulimit -v`");
  } catch (const std::exception& error) {
    return failed(RC1000_E_INTERNAL, error.what());
  }
}

void inspect(const std::function<void()>& body) noexcept {
  if (!holds_the_lock) {
    guarded(body);
    return;
  }
  try {
    body();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "rc1000: %s\n", error.what());
  }
}

rc1000_status untimed(const std::function<void(Machine&)>& body) noexcept {
  return guarded([&] { body(open_machine()); });
}

rc1000_status untimed(const Site& site, const std::function<void(Machine&)>& body) noexcept {
  return untimed([&](Machine& machine) {
    try {
      body(machine);
    } catch (const Error& error) {
      if (error.status() != RC1000_E_ARGUMENT) throw;
      Caller& caller = begin_call(machine, site);
      flag_bad_call(machine, caller, error);
      if (caller.own_failure) add_unfetched_error(error.what());
      end_call({caller.call, nullptr, caller});
      throw;
    }
  });
}

rc1000_status run_timed(const Site& site, const TimedBody& body) noexcept {
  return guarded([&] {
    Machine& machine = open_machine();
    machine.store_buffer.stopped();
    Caller& caller = begin_call(machine, site);
    const auto rest = [&] { perform(machine, caller, body); };
    const auto leave = [&] {
      machine.recording.leave();
      if (machine.schedule.is_active()) machine.store_buffer.resuming(caller);
    };
    try {
      machine.scheduler.call(std::cref(rest), machine.call_time);
    } catch (const std::exception&) {
      leave();
      throw;
    }
    leave();
  });
}

void run_user_code(Machine& machine, const Cause& cause, const Cause& started,
                   const std::function<void()>& code) noexcept {
  Caller& caller = machine.checker.callers.current();
  caller.cause = cause;
  caller.is_in_user_code = true;
  caller.slept = 0;
  machine.recording.before_user_code();
  if (machine.schedule.is_active()) machine.store_buffer.resuming(caller);
  bool thrown = false;
  SimulatorLock::unlock();
  try {
    code();
  } catch (...) {
    thrown = true;
  }
  SimulatorLock::lock();
  caller.is_in_user_code = false;
  machine.store_buffer.returned();
  machine.preemption.returned();
  machine.checker.callers.next_call_number();
  if (!thrown) return;
  flag(machine.recorder, {Rule::kUncaughtException,
                          "a C++ exception ended the thread or the handler that this line started",
                          {},
                          started});
}

}  // namespace rc1000::platform
