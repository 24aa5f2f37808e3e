// Waiting for an interrupt, and handlers.
#include "models/base/kernel_time.h"
#include "platform/host_api/machine.h"

using namespace rc1000;
using namespace rc1000::platform;

struct rc1000_device::Handler {
  bool freed = false;
  std::optional<ThreadId> running_in;  // its thread, while it is being called
  sc_core::sc_event changed;
};

namespace {

const sc_core::sc_in<bool>& line_of(const rc1000_device& device) {
  return device.node.host.interrupts[device.function.interrupt];
}

Picoseconds interrupt_latency(const Machine& machine) {
  return machine.settings.number("host.interrupt_latency");
}

void serve(Machine& machine, const sc_core::sc_in<bool>& line, rc1000_device::Handler& state,
           const std::function<void()>& handler) {
  while (!state.freed) {
    if (!line.read()) {
      sc_core::wait(line.posedge_event() | state.changed);
      continue;
    }
    wait_for(interrupt_latency(machine));
    machine.scheduler.take_turn();
    if (state.freed || !line.read()) continue;
    state.running_in = machine.scheduler.current_thread();
    run_user_code(machine, machine.recorder.cause_on(wire_of(line)), handler);
    state.running_in.reset();
    state.changed.notify(sc_core::SC_ZERO_TIME);
  }
}

}  // namespace

rc1000_status rc1000_irq_wait_at(RC1000_SITE, rc1000_device* device, rc1000_time timeout) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    const auto target = machine.handles.get(device);
    const auto& pin = line_of(*target);
    try {
      if (!machine.scheduler.await([&] { return pin.read(); }, pin.posedge_event(), timeout,
                                   "an interrupt")) {
        throw Error(RC1000_E_TIMEOUT, "no interrupt came within {}",
                    format_quantity(timeout, Dimension::kTime));
      }
    } catch (const Error& error) {
      if (!target->is_card()) throw;
      throw Error(error.status(), "{}; {}", error.what(), target->node.board.fpga.describe());
    }
    if (call.record != nullptr)
      call.record->details.add("interrupt", machine.recorder.cause_on(wire_of(pin)).id);
    wait_for(interrupt_latency(machine));
  });
}

rc1000_status rc1000_irq_request_at(RC1000_SITE, rc1000_device* device, rc1000_irq_handler handler,
                                    void* context) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call&) {
    required(handler, "handler");
    const auto target = machine.handles.get(device);
    if (target->handler) throw Error(RC1000_E_BUSY, "the device already has an interrupt handler");
    target->handler = std::make_shared<rc1000_device::Handler>();
    machine.scheduler.spawn([&machine, &pin = line_of(*target), state = target->handler, handler,
                             context] { serve(machine, pin, *state, [=] { handler(context); }); });
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): it loses sight of std::function
  });
}

rc1000_status rc1000_irq_free_at(RC1000_SITE, rc1000_device* device) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call&) {
    const auto state = std::move(machine.handles.get(device)->handler);
    if (!state) throw Error(RC1000_E_ARGUMENT, "the device has no interrupt handler to free");
    state->freed = true;
    state->changed.notify(sc_core::SC_ZERO_TIME);
    machine.scheduler.await(
        [&] {
          return !state->running_in || state->running_in == machine.scheduler.current_thread();
        },
        state->changed, RC1000_FOREVER, "the interrupt handler to return",
        Scheduler::Awaits::kThread);
  });
}
