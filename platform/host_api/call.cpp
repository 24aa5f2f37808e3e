#include "platform/host_api/call.h"

#include <cstdio>
#include <cstring>
#include <mutex>

#include "base/at_exit.h"
#include "models/tlm/kernel_time.h"
#include "models/tlm/reporting.h"
#include "platform/host_api/loops.h"
#include "platform/host_api/sram_pointer.h"
#include "platform/host_api/verdicts.h"

namespace rc1000::platform {
namespace {

thread_local bool holds_the_lock = false;

Machine& open_machine() {
  if (!current_machine())
    throw Error(RC1000_E_ARGUMENT, "no machine is open, so the handle is stale");
  return *current_machine();
}

const char* kept(Machine& machine, const char* file) {
  if (file == nullptr) return nullptr;
  if (std::strcmp(file, machine.last_file) == 0) return machine.last_file;
  auto known = machine.caller_files.find(file);
  if (known == machine.caller_files.end()) known = machine.caller_files.emplace(file).first;
  machine.last_file = known->c_str();
  return machine.last_file;
}

void end_call(Machine& machine, const Call& call) {
  Caller& caller = call.caller;
  caller.function = nullptr;
  caller.until = kForever;
  caller.own_failure.reset();
  caller.calls.end(call.cause, now());
  for (SramPointer* pointer : machine.sram_pointers) pointer->check_after(machine, call.cause);
}

// This needs no kernel, and so spares it one wake-up.
Caller& begin_call(Machine& machine, const Site& site) {
  Caller& caller = caller_in(machine);
  caller.call = caller.calls.add(cause_at(machine, site), [&] {
    Record record{.name = std::string(name_of_call(site.function)), .start = now()};
    if (site.file != nullptr) record.details.add("file", site.file).add("line", site.line);
    return record;
  });
  caller.function = site.function;
  caller.since = now();
  for (SramPointer* pointer : machine.sram_pointers) {
    if (site.file != nullptr) pointer->check_before(machine, caller.call);
  }
  return caller;
}

void flag_bad_call(Machine& machine, const Caller& caller, const Error& error) {
  flag(machine.recorder,
       {Rule::kBadCall,
        fmt::format("{}() is refused: {}", name_of_call(caller.function), error.what()),
        {},
        caller.call});
}

void perform(Machine& machine, Caller& caller, const TimedBody& body) {
  machine.scheduler.take_turn();
  const Cause cause = caller.call;
  const Call call{cause, caller.calls.find(cause), caller};
  try {
    body(machine, call);
    if (!caller.own_failure) note_call(machine, call, RC1000_OK);
    fail_for_own_violation(call);
  } catch (const Error& error) {
    if (error.status() == RC1000_E_ARGUMENT) flag_bad_call(machine, caller, error);
    if (caller.own_failure) note_violation(error.what());
    if (Record* record = caller.calls.find(cause)) record->details.add("error", error.what());
    note_call(machine, call, error.status());
    end_call(machine, call);
    throw;
  } catch (...) {
    end_call(machine, call);
    throw;
  }
  end_call(machine, call);
}

}  // namespace

Caller& caller_in(Machine& machine, unsigned node) {
  const ThreadId thread = Scheduler::inside() ? machine.scheduler.current_thread() : 0;
  const auto [entry, is_new] = machine.callers.try_emplace(thread);
  Caller& caller = entry->second;
  if (!is_new) return caller;
  caller.name = thread == 0 ? "main" : fmt::format("thread{}", thread);
  caller.node = node;
  caller.owner = thread;
  caller.calls = machine.recorder.track(
      fmt::format("{}.{}", machine.nodes[node]->models.host.name(), caller.name), "call");
  return caller;
}

Cause cause_at(Machine& machine, const Site& site) {
  const Caller& caller = caller_in(machine);
  return {caller.cause.id, kept(machine, site.file), site.line,
          caller.owner,    ++machine.calls,          caller.moves_secrets};
}

std::string_view name_of_call(std::string_view function) {
  constexpr std::string_view kSuffix = "_at";
  if (function.ends_with(kSuffix)) function.remove_suffix(kSuffix.size());
  return function;
}

std::unique_ptr<Machine>& current_machine() {
  // Never destroyed: a program may exit() with a machine open, even from a simulated thread.
  static auto* const machine = new std::unique_ptr<Machine>;
  return *machine;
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
      if (caller.own_failure) note_violation(error.what());
      end_call(machine, {caller.call, nullptr, caller});
      throw;
    }
  });
}

rc1000_status run_timed(const Site& site, const TimedBody& body) noexcept {
  return guarded([&] {
    Machine& machine = open_machine();
    Caller& caller = begin_call(machine, site);
    const auto rest = [&] { perform(machine, caller, body); };
    try {
      machine.scheduler.call(std::cref(rest), machine.call_time);
    } catch (const std::exception&) {
      machine.recording.leave();
      throw;
    }
    machine.recording.leave();
  });
}

void run_user_code(Machine& machine, const Cause& cause, const Cause& started,
                   const std::function<void()>& code) noexcept {
  Caller& caller = caller_in(machine);
  caller.cause = cause;
  caller.is_handling = true;
  bool thrown = false;
  SimulatorLock::unlock();
  try {
    code();
  } catch (...) {
    thrown = true;
  }
  SimulatorLock::lock();
  caller.is_handling = false;
  ++machine.calls;
  if (!thrown) return;
  flag(machine.recorder, {Rule::kUncaughtException,
                          "a C++ exception ended the thread or the handler that this line started",
                          {},
                          started});
}

}  // namespace rc1000::platform
