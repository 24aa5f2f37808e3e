// The frame round every call: the lock, the passage into the kernel, and errors.
#include <array>
#include <cstdarg>
#include <cstdio>
#include <mutex>

#include "models/base/kernel_time.h"
#include "platform/host_api/machine.h"

namespace rc1000::platform {
namespace {

std::string& error_text() {
  thread_local std::string outside;
  if (!Scheduler::inside()) return outside;
  Machine& machine = *current_machine();
  return machine.thread_errors[machine.scheduler.current_thread()];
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

rc1000_status timed(RC1000_SITE, const std::function<void(Machine&, const Cause&)>& body) noexcept {
  return untimed([&](Machine& machine) {
    const Cause cause{++machine.calls, kept(machine, file), line};
    machine.scheduler.call([&] {
      wait_for(machine.call_time);
      machine.scheduler.take_turn();
      body(machine, cause);
    });
  });
}

void run_user_code(Machine& machine, const std::function<void()>& code) noexcept {
  try {
    code();
  } catch (...) {
    report(machine.diagnostics, Severity::kError, "uncaught-exception",
           "a C++ exception ended a simulated thread or an interrupt handler");
  }
  machine.thread_errors.erase(machine.scheduler.current_thread());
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
