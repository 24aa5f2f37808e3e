// The frame round every call: the lock, the passage into the kernel, and errors.
#include <array>
#include <cstdarg>
#include <cstdio>
#include <mutex>

#include "models/base/kernel_time.h"
#include "platform/host_api/machine.h"

namespace rc1000::platform {
namespace {

Caller& caller_in(Machine& machine) {
  const ThreadId thread = machine.scheduler.current_thread();
  const auto [entry, is_new] = machine.callers.try_emplace(thread);
  if (is_new && machine.recorder.trace() != nullptr) {
    const std::string name = thread == 0 ? "main" : fmt::format("thread{}", thread);
    entry->second.calls =
        machine.recorder.track(fmt::format("{}.{}", machine.node.host.name(), name), "call");
  }
  return entry->second;
}

std::string& error_text() {
  thread_local std::string outside;
  return Scheduler::inside() ? caller_in(*current_machine()).error : outside;
}

rc1000_status failed(rc1000_status status, const char* text) {
  error_text() = text;
  return status;
}

Machine& open_machine() {
  if (!current_machine())
    throw Error(RC1000_E_ARGUMENT, "no machine is open, so the handle is stale");
  return *current_machine();
}

const char* kept(Machine& machine, const char* file) {
  if (file == nullptr) return nullptr;
  const auto known = machine.caller_files.find(file);
  return (known != machine.caller_files.end() ? known : machine.caller_files.emplace(file).first)
      ->c_str();
}

// As the program wrote it: rc1000_dma_map_at is called as rc1000_dma_map.
std::string name_of_call(std::string_view function) {
  constexpr std::string_view kSuffix = "_at";
  if (function.ends_with(kSuffix)) function.remove_suffix(kSuffix.size());
  return std::string(function);
}

void perform(Machine& machine, const Site& site,
             const std::function<void(Machine&, const Call&)>& body) {
  const Caller& caller = caller_in(machine);
  const Track calls = caller.calls;
  const Cause cause = calls.add({caller.cause.id, kept(machine, site.file), site.line}, [&] {
    Record record{.name = name_of_call(site.function), .start = now()};
    if (site.file != nullptr) record.details.add("file", site.file).add("line", site.line);
    return record;
  });
  try {
    wait_for(machine.call_time);
    machine.scheduler.take_turn();
    body(machine, {cause, calls.find(cause)});
  } catch (const Error& error) {
    if (Record* record = calls.find(cause)) record->details.add("error", error.what());
    calls.end(cause, now());
    throw;
  }
  calls.end(cause, now());
}

}  // namespace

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
  try {
    body();
    return RC1000_OK;
  } catch (const Error& error) {
    return failed(error.status(), error.what());
  } catch (const std::bad_alloc&) {
    return failed(RC1000_E_MEMORY, "there is not enough memory");
  } catch (const std::exception& error) {
    return failed(RC1000_E_INTERNAL, error.what());
  }
}

rc1000_status untimed(const std::function<void(Machine&)>& body) noexcept {
  return guarded([&] { body(open_machine()); });
}

rc1000_status timed(const Site& site,
                    const std::function<void(Machine&, const Call&)>& body) noexcept {
  return untimed([&](Machine& machine) {
    try {
      machine.scheduler.call([&] { perform(machine, site, body); });
    } catch (const Error&) {
      machine.recording.leave();
      throw;
    }
    machine.recording.leave();
  });
}

void run_user_code(Machine& machine, const Cause& cause,
                   const std::function<void()>& code) noexcept {
  caller_in(machine).cause = cause;
  bool thrown = false;
  SimulatorLock::unlock();
  try {
    code();
  } catch (...) {
    thrown = true;
  }
  SimulatorLock::lock();
  if (!thrown) return;
  report(machine.recorder, Severity::kError, "uncaught-exception",
         "a C++ exception ended a simulated thread or an interrupt handler");
}

}  // namespace rc1000::platform

const char* rc1000_error() {
  return rc1000::platform::error_text().c_str();
}

rc1000_status rc1000_fail(rc1000_status status, const char* format, ...) {
  std::array<char, 1024> text{};
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size(), format, arguments);
  va_end(arguments);
  return rc1000::platform::failed(status, text.data());
}
