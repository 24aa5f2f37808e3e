// The wrapper around every host API call: locking, entry to the SystemC kernel, and error handling.
#pragma once

#include <functional>
#include <string_view>

#include "platform/host_api/machine.h"

namespace rc1000::platform {

// Sets the calling thread's rc1000_error(), and returns `status`.
rc1000_status failed(rc1000_status status, const char* text);
const char* last_error();

// Runs `body` under the API's lock, and turns what it throws into a status and rc1000_error().
rc1000_status guarded(const std::function<void()>& body) noexcept;

// Like guarded(), but for a call from a debugger, which may have stopped this thread while it held
// the lock.
void inspect(const std::function<void()>& body) noexcept;

// Runs a call that needs an open machine and takes no simulated time.
rc1000_status untimed(const std::function<void(Machine&)>& body) noexcept;

// Like the above, for a call with a source location. A bad argument is reported as bad-call.
rc1000_status untimed(const Site& site, const std::function<void(Machine&)>& body) noexcept;

using TimedBody = std::function<void(Machine&, const Call&)>;
rc1000_status run_timed(const Site& site, const TimedBody& body) noexcept;

// Runs a call that takes host.call_time of simulated time. Its body may wait().
template <typename Body>
rc1000_status timed(const Site& site, const Body& body) noexcept {
  return run_timed(site, std::cref(body));  // a reference needs no allocation
}

// Runs a user's thread function or interrupt handler. `cause` becomes the parent of its calls in
// the trace. An exception from `code` would stop the SystemC kernel, so it is caught and reported
// against `started`, the call that started the thread or installed the handler.
void run_user_code(Machine& machine, const Cause& cause, const Cause& started,
                   const std::function<void()>& code) noexcept;

// Dereferences a pointer argument. Throws if it is null.
template <typename T>
T& required(T* pointer, std::string_view name) {
  if (pointer == nullptr) throw Error(RC1000_E_ARGUMENT, "the argument `{}` is null", name);
  return *pointer;
}

}  // namespace rc1000::platform
