#include "platform/scheduler.h"

#include <utility>

#include "models/base/kernel_time.h"
#include "platform/error.h"

namespace rc1000::platform {
namespace {

constexpr int kStackBytes = 8 << 20;

thread_local bool running_kernel = false;

void run_kernel() {
  struct Mark {
    Mark() { running_kernel = true; }
    ~Mark() { running_kernel = false; }
  } const mark;
  sc_core::sc_start();
}

}  // namespace

Scheduler::Scheduler(const sc_core::sc_module_name& name) : sc_module(name) {
  SC_THREAD(serve);
  set_stack_size(kStackBytes);
}

bool Scheduler::inside() {
  return running_kernel;
}

const void* Scheduler::current_thread() {
  return sc_core::sc_get_current_process_b();
}

void Scheduler::call(const std::function<void()>& body) {
  if (inside()) return body();
  if (broken_) throw Error(RC1000_E_INTERNAL, "the simulation has failed; close the machine");

  body_ = &body;
  if (sc_core::sc_start_of_simulation_invoked()) called_.notify(sc_core::SC_ZERO_TIME);
  broken_ = true;  // stays so if a model throws, which the kernel does not survive
  run_kernel();
  while (body_ != nullptr) {
    // The kernel ran out of events, so whoever waits would wait for ever.
    ++standstills_;
    standstill_.notify(sc_core::SC_ZERO_TIME);
    run_kernel();
  }
  broken_ = false;
  if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
}

void Scheduler::serve() {
  for (;;) {
    while (body_ == nullptr) sc_core::wait(called_);
    try {
      (*body_)();
    } catch (...) {
      thrown_ = std::current_exception();
    }
    body_ = nullptr;
    // The program may call again at this same instant. A pending event tells the models that look
    // ahead so.
    returned_.notify(sc_core::SC_ZERO_TIME);
    sc_core::sc_pause();
  }
}

void Scheduler::spawn(std::function<void()> body) {
  sc_core::sc_spawn_options options;
  options.set_stack_size(kStackBytes);
  sc_core::sc_spawn(std::move(body), sc_core::sc_gen_unique_name("host_thread"), &options);
}

bool Scheduler::await(const std::function<bool()>& condition, const sc_core::sc_event& event,
                      Picoseconds timeout, std::string_view awaited) {
  const bool forever = timeout >= kEndOfTime - now();
  const Picoseconds deadline = forever ? kEndOfTime : now() + timeout;
  const unsigned standstills = standstills_;
  while (!condition()) {
    if (standstills_ != standstills) {
      throw Error(RC1000_E_DEADLOCK, "the wait for {} can never end: the whole machine is at rest",
                  awaited);
    }
    if (forever) {
      sc_core::wait(event | standstill_);
    } else if (now() < deadline) {
      sc_core::wait(to_sc_time(deadline - now()), event);
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace rc1000::platform
