#include "platform/kernel/scheduler.h"

#include <utility>

#include "base/at_exit.h"
#include "base/error.h"
#include "models/tlm/kernel_time.h"
#include "models/tlm/sanitizer_stack.h"

namespace rc1000::platform {
namespace {

thread_local bool running_kernel = false;

const sc_core::sc_object* current_process() {
  return sc_core::sc_get_current_process_handle().get_process_object();
}

void run_kernel() {
  running_kernel = true;
  const AtExit unmark([] { running_kernel = false; });
  const SanitizerStack stack;
  try {
    sc_core::sc_start();
  } catch (const sc_core::sc_report& report) {  // which in practice a user's device has caused
    if (!sc_core::sc_start_of_simulation_invoked()) {
      throw bad_input("SystemC cannot elaborate the machine: {}: {}", report.get_msg_type(),
                      report.get_msg());
    }
    const char* process = report.get_process_name();
    throw Error(RC1000_E_DEVICE, "the simulation has failed in {}: {}: {}",
                process != nullptr ? process : "the kernel", report.get_msg_type(),
                report.get_msg());
  }
  if (sc_core::sc_get_status() == sc_core::SC_STOPPED) {
    throw Error(RC1000_E_DEVICE, "a device has ended the simulation with sc_stop()");
  }
}

}  // namespace

Scheduler::Scheduler(const sc_core::sc_module_name& name) : sc_module(name) {
  SC_THREAD(serve);
  set_stack_size(kUserCodeStackBytes);
}

bool Scheduler::inside() {
  return running_kernel;
}

ThreadId Scheduler::current_thread() const {
  if (threads_.empty()) return 0;
  const auto found = threads_.find(current_process());
  return found != threads_.end() ? found->second : 0;
}

void Scheduler::call(const std::function<void()>& body, Picoseconds delay) {
  if (inside()) {
    const SanitizerStack stack;
    wait_for(delay);
    if (const std::exception_ptr thrown = attempt(body)) std::rethrow_exception(thrown);
    return;
  }
  if (broken_) throw Error(RC1000_E_INTERNAL, "the simulation has failed; close the machine");

  body_ = &body;
  if (sc_core::sc_start_of_simulation_invoked()) called_.notify(to_sc_time(delay));
  broken_ = true;  // stays true if a model throws, because the kernel is then unusable
  run_until_done_or_idle();
  while (body_ != nullptr) {
    // The kernel has no events left, so this is a deadlock. End one of the blocked waits.
    if (waits_without_timeout_.empty())
      throw Error(RC1000_E_INTERNAL, "a model did not complete an access");
    deadlocked_thread_ = waits_without_timeout_.begin()->second;
    wake_all();
    run_until_done_or_idle();
  }
  broken_ = false;
  if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
}

void Scheduler::run_until_done_or_idle() {
  do {
    run_kernel();
    if (for_programs_stack_.empty()) return;
    for (const auto& action : std::exchange(for_programs_stack_, {})) action();
  } while (body_ != nullptr && sc_core::sc_pending_activity());
}

void Scheduler::on_programs_stack(std::function<void()> action) {
  if (!inside() || current_thread() != 0) return action();
  for_programs_stack_.push_back(std::move(action));
  sc_core::sc_pause();
}

// The exception is returned, because a thread must not be suspended while one is being handled.
std::exception_ptr Scheduler::attempt(const std::function<void()>& body) {
  std::exception_ptr thrown;
  try {
    body();
  } catch (...) {
    thrown = std::current_exception();
  }
  take_turn();
  return thrown;
}

// The first call is what starts the kernel.
void Scheduler::serve() {
  for (;;) {
    thrown_ = attempt(*body_);
    body_ = nullptr;
    // The program may make another call at this same instant. A pending event stops the models that
    // run ahead of simulated time from passing it.
    returned_.notify(sc_core::SC_ZERO_TIME);
    sc_core::sc_pause();
    sc_core::wait(called_);
  }
}

ThreadId Scheduler::spawn(std::function<void()> body) {
  sc_core::sc_spawn_options options;
  options.set_stack_size(kUserCodeStackBytes);
  sc_core::sc_spawn(
      [this, id = ++last_thread_, body = std::move(body)] {
        threads_[current_process()] = id;
        take_turn();
        body();
        threads_.erase(current_process());
      },
      sc_core::sc_gen_unique_name("host_thread"), &options);
  return last_thread_;
}

void Scheduler::take_turn() {
  if (threads_.empty()) return;
  const ThreadId self = current_thread();
  due_.emplace(self, nullptr);
  sc_core::wait(sc_core::SC_ZERO_TIME);
  // Each thread wakes only the next one, so the cost is linear in the number of threads.
  while (due_.begin()->first != self)
    sc_core::wait(*(due_[self] = std::make_unique<sc_core::sc_event>()));
  due_.erase(self);
  if (!due_.empty() && due_.begin()->second) due_.begin()->second->notify();
}

Scheduler::WaitResult Scheduler::await(const std::function<bool()>& condition,
                                       const sc_core::sc_event& event, Picoseconds timeout,
                                       Awaits kind) {
  const bool forever = timeout >= kEndOfTime - now();
  const Picoseconds deadline = forever ? kEndOfTime : now() + timeout;
  const ThreadId self = current_thread();
  while (!condition()) {
    if (forever) {
      waits_without_timeout_.emplace(kind, self);
      sc_core::wait(event | woken_);
      waits_without_timeout_.erase({kind, self});
    } else if (now() < deadline) {
      sc_core::wait(to_sc_time(deadline - now()), event | woken_);
    } else {
      return WaitResult::kTimedOut;
    }
    if (deadlocked_thread_ == self) {
      deadlocked_thread_.reset();
      return WaitResult::kDeadlock;
    }
    take_turn();
  }
  return WaitResult::kSatisfied;
}

}  // namespace rc1000::platform
