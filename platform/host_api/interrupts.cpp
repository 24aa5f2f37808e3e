// Waiting for an interrupt, and interrupt handlers.
#include "models/tlm/kernel_time.h"
#include "models/tlm/reporting.h"
#include "platform/host_api/call.h"

using namespace rc1000;
using namespace rc1000::platform;

struct rc1000::platform::InterruptHandler {
  static constexpr std::string_view kName = "interrupt handler";
  static constexpr std::string_view kReleaseCall = "rc1000_irq_free";

  Cause requested;
  VectorClock clock;  // of the request, and then of the handler's calls
  bool freed = false;
  std::optional<ThreadId> running_in;  // its thread, while it is being called
  sc_core::sc_event changed;
};

namespace {

Picoseconds interrupt_latency(const Machine& machine, const Cause& call) {
  return machine.interrupt_latency(machine.settings.number("host.interrupt_latency"), call);
}

// The device's own interrupt if it has raised one, or else that of a device which shares its line.
Cause cause_of_interrupt(const rc1000_device& device) {
  const sc_core::sc_out<bool>& own = device.model.function().interrupt;
  return device.model.recorder().cause_on(own.read() ? wire_of(own)
                                                     : wire_of(*device.model.slot().interrupt));
}

// The body of a handler's thread. On a shared line, each device's handler is called.
void serve(Machine& machine, rc1000_device& device, InterruptHandler& state,
           const std::function<void()>& handler) {
  const sc_core::sc_in<bool>& line = *device.model.slot().interrupt;
  InterruptCheck& check = device.interrupt_check;
  Caller& caller = machine.checker.callers.current(device.node.model.number);
  caller.name = fmt::format("the handler from {}", site_of(state.requested));
  caller.owner = state.requested.thread;
  caller.is_handler = true;

  check.enable_handler();
  machine.checker.races.acquire(state.clock);
  while (!state.freed) {
    if (!line.read() || check.is_handler_disabled()) {
      sc_core::wait(line.posedge_event() | state.changed);
      if (line.posedge()) check.enable_handler();
      continue;
    }
    wait_for(interrupt_latency(machine, state.requested));
    machine.scheduler.take_turn();
    if (state.freed || !line.read()) continue;
    check.handler_started(state.requested);
    state.running_in = machine.scheduler.current_thread();
    run_user_code(machine, cause_of_interrupt(device), state.requested, handler);
    machine.checker.races.release(state.clock);
    state.running_in.reset();
    state.changed.notify(sc_core::SC_ZERO_TIME);
    check.handler_returned(state.requested);
  }
  machine.checker.races.thread_ended();
  machine.checker.callers.remove(machine.scheduler.current_thread());
}

bool await_interrupt(Machine& machine, const Call& call, rc1000_device* handle, rc1000_time timeout,
                     bool may_time_out) {
  const auto device = machine.handles.get(handle);
  const sc_core::sc_in<bool>& line = *device->model.slot().interrupt;
  device->interrupt_check.wait_started();
  if (!machine.checker.waits.block(
          call, {.what = [&] { return "an interrupt from " + device->model.title(); },
                 .is_satisfied = [&] { return line.read(); },
                 .changed = line.posedge_event(),
                 .timeout = timeout,
                 .ends_at_a_violation = true,
                 .may_time_out = may_time_out,
                 .device = &device->model})) {
    return false;
  }
  if (call.record != nullptr) call.record->details.add("interrupt", cause_of_interrupt(*device).id);
  wait_for(interrupt_latency(machine, call.cause));
  device->interrupt_check.wait_ended(call.cause);
  return true;
}

}  // namespace

rc1000_status rc1000_irq_wait_at(RC1000_SITE, rc1000_device* device, rc1000_time timeout) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    await_interrupt(machine, call, device, timeout, false);
  });
}

rc1000_status rc1000_irq_sleep_at(RC1000_SITE, rc1000_device* device, rc1000_time duration,
                                  int* interrupted) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    int& result = required(interrupted, "interrupted");
    result = 0;
    result = await_interrupt(machine, call, device, duration, true) ? 1 : 0;
  });
}

rc1000_status rc1000_irq_request_at(RC1000_SITE, rc1000_device* device, rc1000_irq_handler handler,
                                    void* context) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    required(handler, "handler");
    const auto target = machine.handles.get(device);
    if (target->handler != nullptr) {
      throw Error(RC1000_E_BUSY, "the device already has an interrupt handler");
    }
    const auto state = std::make_shared<InterruptHandler>();
    state->requested = call.cause;
    machine.checker.races.release(state->clock);
    target->handler = machine.handles.add(state, call.cause);
    machine.scheduler.spawn([&machine, &served = *target, state, handler, context] {
      serve(machine, served, *state, [=] { handler(context); });
    });
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): false positive on std::function
  });
}

rc1000_status rc1000_irq_free_at(RC1000_SITE, rc1000_device* device) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    InterruptHandler* handler = std::exchange(machine.handles.get(device)->handler, nullptr);
    if (handler == nullptr) {
      throw Error(RC1000_E_ARGUMENT, "the device has no interrupt handler to free");
    }
    const auto state = machine.handles.remove(handler);
    state->freed = true;
    state->changed.notify(sc_core::SC_ZERO_TIME);
    const ThreadId self = machine.scheduler.current_thread();
    machine.checker.waits.block(
        call, {.what = [] { return "the return of the interrupt handler"; },
               .is_satisfied = [&] { return !state->running_in || state->running_in == self; },
               .changed = state->changed,
               .kind = Scheduler::Awaits::kThread});
    machine.checker.races.acquire(state->clock);
  });
}
