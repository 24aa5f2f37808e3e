// Waiting for an interrupt, handlers, and the rules of acknowledging.
#include "models/tlm/kernel_time.h"
#include "models/tlm/reporting.h"
#include "platform/host_api/verdicts.h"
#include "platform/host_api/waits.h"

using namespace rc1000;
using namespace rc1000::platform;

struct rc1000_device::Handler {
  bool freed = false;
  std::optional<ThreadId> running_in;  // its thread, while it is being called
  sc_core::sc_event changed;
};

namespace {

// A handler may leave the acknowledgement to a thread that it wakes, which takes a few calls.
constexpr unsigned kCallsUnacknowledged = 100;

const sc_core::sc_in<bool>& line_of(const rc1000_device& device) {
  return device.node.models.host.interrupts[device.function.interrupt];
}

Picoseconds interrupt_latency(const Machine& machine) {
  return machine.settings.number("host.interrupt_latency");
}

// Stays the same for as long as an interrupt is pending and none is acknowledged.
std::optional<std::uint64_t> pending_in(const rc1000_device& device) {
  const pci::InterruptLine& line = device.model.interrupt_line();
  return line.demand().sources != 0 ? std::optional(line.acknowledgements()) : std::nullopt;
}

void check_flush(Machine& machine, const rc1000_device& device) {
  if (!device.unflushed || !line_of(device).negedge()) return;
  const auto [through, was_pending, field, occasion] = *device.unflushed;
  const host::Bridge::Landing& landing = device.function.bridge->last_landing();
  if (landing.time != now() || landing.number > through || pending_in(device) == was_pending)
    return;
  flag(machine.recorder,
       {Rule::kAcknowledgeNotFlushed,
        fmt::format("the write that acknowledges the interrupt of {} was still posted when {}, so "
                    "the line was still up",
                    device.title(), occasion),
        field, landing.cause});
}

// The driver is ready for the next interrupt. If the line is up, and then falls just as one of the
// writes that are still posted lands, that write was an acknowledgement which it did not flush.
void watch_posted_writes(Machine& machine, rc1000_device& device, const char* occasion) {
  const host::Bridge& bridge = *device.function.bridge;
  const auto pending = pending_in(device);
  if (!pending || !line_of(device).read() || !bridge.has_posted_writes()) return;
  device.unflushed = {bridge.posted(), *pending, device.model.interrupt_line().demand().field,
                      occasion};
  device.node.line_falls.listener = [&machine, &node = device.node] {
    for (rc1000_device* handle : node.devices) {
      check_flush(machine, *machine.handles.get(handle));
    }
  };
}

void flag_unacknowledged(Machine& machine, const rc1000_device& device, const std::string& story,
                         const Cause& cause) {
  flag(machine.recorder,
       {Rule::kInterruptNotAcknowledged,
        fmt::format("the interrupt of {} is still pending {}", device.title(), story),
        device.model.interrupt_line().demand().field, cause});
}

void serve(Machine& machine, rc1000_device& device, rc1000_device::Handler& state,
           const std::function<void()>& handler) {
  const sc_core::sc_in<bool>& line = line_of(device);
  const Cause requested = device.handler_requested;
  Caller& caller = caller_in(machine, device.node.number);
  caller.name = fmt::format("the handler from {}", site_of(requested));
  caller.owner = requested.thread;
  caller.is_handler = true;

  unsigned in_vain = 0;
  while (!state.freed) {
    // Like Linux, this stops calling a handler that does no good.
    const bool given_up = in_vain >= kCallsUnacknowledged &&
                          !machine.recorder.tolerates(Rule::kInterruptNotAcknowledged);
    if (!line.read() || given_up) {
      sc_core::wait(line.posedge_event() | state.changed);
      if (line.posedge()) in_vain = 0;
      continue;
    }
    wait_for(interrupt_latency(machine));
    machine.scheduler.take_turn();
    if (state.freed || !line.read()) continue;
    const auto before = pending_in(device);
    state.running_in = machine.scheduler.current_thread();
    run_user_code(machine, machine.recorder.cause_on(wire_of(line)), requested, handler);
    state.running_in.reset();
    state.changed.notify(sc_core::SC_ZERO_TIME);

    watch_posted_writes(machine, device, "its handler returned");
    const bool stuck = before && before == pending_in(device) && before == device.taken;
    device.taken = before;
    in_vain = stuck ? in_vain + 1 : 1;
    if (in_vain != kCallsUnacknowledged) continue;
    flag_unacknowledged(machine, device, fmt::format("after {} calls of its handler", in_vain),
                        requested);
  }
  forget_caller(machine, machine.scheduler.current_thread());
}

bool await_interrupt(Machine& machine, const Call& call, rc1000_device* handle, rc1000_time timeout,
                     bool may_time_out) {
  const auto device = machine.handles.get(handle);
  const auto& pin = line_of(*device);
  const auto taken_before = device->taken;
  watch_posted_writes(machine, *device, "the next wait began");
  if (!wait_for_it(machine, call,
                   {.what = [&] { return fmt::format("an interrupt from {}", device->title()); },
                    .is_over = [&] { return pin.read(); },
                    .changed = pin.posedge_event(),
                    .timeout = timeout,
                    .ends_at_a_finding = true,
                    .may_time_out = may_time_out,
                    .device = device.get()})) {
    return false;
  }
  if (call.record != nullptr) {
    call.record->details.add("interrupt", machine.recorder.cause_on(wire_of(pin)).id);
  }
  wait_for(interrupt_latency(machine));

  device->taken = pending_in(*device);
  if (taken_before && taken_before == device->taken &&
      !device->function.bridge->has_posted_writes()) {
    flag_unacknowledged(machine, *device, "from the wait before, so this wait ends at once",
                        call.cause);
  }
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
    if (target->handler) throw Error(RC1000_E_BUSY, "the device already has an interrupt handler");
    target->handler = std::make_shared<rc1000_device::Handler>();
    target->handler_requested = call.cause;
    machine.scheduler.spawn(
        [&machine, &served = *target, state = target->handler, handler, context] {
          serve(machine, served, *state, [=] { handler(context); });
        });
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): it loses sight of std::function
  });
}

rc1000_status rc1000_irq_free_at(RC1000_SITE, rc1000_device* device) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    const auto state = std::move(machine.handles.get(device)->handler);
    if (!state) throw Error(RC1000_E_ARGUMENT, "the device has no interrupt handler to free");
    state->freed = true;
    state->changed.notify(sc_core::SC_ZERO_TIME);
    const ThreadId self = machine.scheduler.current_thread();
    wait_for_it(machine, call,
                {.what = [] { return "the return of the interrupt handler"; },
                 .is_over = [&] { return !state->running_in || state->running_in == self; },
                 .changed = state->changed,
                 .kind = Scheduler::Awaits::kThread});
  });
}
