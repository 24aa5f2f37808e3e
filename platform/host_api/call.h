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

// The same for a debugger, which may have stopped this thread with the lock held.
void inspect(const std::function<void()>& body) noexcept;

// A call that needs a machine and takes no simulated time.
rc1000_status untimed(const std::function<void(Machine&)>& body) noexcept;

// The same for a call that has a source location, so that a bad argument is reported as bad-call.
rc1000_status untimed(const Site& site, const std::function<void(Machine&)>& body) noexcept;

using TimedBody = std::function<void(Machine&, const Call&)>;
rc1000_status run_timed(const Site& site, const TimedBody& body) noexcept;

// A call that costs the CPU host.call_time, and whose body may wait().
template <typename Body>
rc1000_status timed(const Site& site, const Body& body) noexcept {
  return run_timed(site, std::cref(body));  // a reference needs no allocation
}

// Runs a thread's body or a handler. An exception from it would stop the kernel, so it is caught
// and reported as a violation of the call `started`.
void run_user_code(Machine& machine, const Cause& cause, const Cause& started,
                   const std::function<void()>& code) noexcept;

// What a pointer argument points to. Throws if it is null.
template <typename T>
T& required(T* pointer, std::string_view name) {
  if (pointer == nullptr) throw Error(RC1000_E_ARGUMENT, "the argument `{}` is null", name);
  return *pointer;
}

}  // namespace rc1000::platform
