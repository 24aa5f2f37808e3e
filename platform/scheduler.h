// Lets a program with its own main() make blocking calls into the simulation.
//
// A call from outside is handed to one SC_THREAD, and the kernel runs until that thread is through
// with it. A call from a simulated thread is already inside, and simply runs.
#pragma once

#include <exception>
#include <functional>
#include <string_view>
#include <systemc>

#include "models/base/clock.h"

namespace rc1000::platform {

class Scheduler : public sc_core::sc_module {
 public:
  explicit Scheduler(const sc_core::sc_module_name& name);

  // Whether the calling operating-system thread is running the kernel.
  static bool inside();
  // Identifies the simulated thread that is running. All calls from outside share one.
  static const void* current_thread();

  // Runs `body`, which may wait(), and passes on what it throws.
  void call(const std::function<void()>& body);

  // Starts a simulated thread. `body` must not throw.
  static void spawn(std::function<void()> body);

  // Suspends until `condition` holds, looking again whenever `event` fires. Returns false if
  // `timeout` passes first. If the whole machine comes to rest meanwhile, throws an Error that
  // names what was `awaited`.
  bool await(const std::function<bool()>& condition, const sc_core::sc_event& event,
             Picoseconds timeout, std::string_view awaited);

 private:
  SC_HAS_PROCESS(Scheduler);

  void serve();

  const std::function<void()>* body_ = nullptr;  // of the call from outside that is in progress
  std::exception_ptr thrown_;
  bool broken_ = false;
  unsigned standstills_ = 0;
  sc_core::sc_event called_;
  sc_core::sc_event returned_;
  sc_core::sc_event standstill_;
};

// Simulated time ends after about 100 days, well before the kernel's counter would wrap.
inline constexpr Picoseconds kEndOfTime = Picoseconds{1} << 63;

}  // namespace rc1000::platform
