#include "platform/host_api/machine.h"

#include <pthread.h>

#include <algorithm>

#include "base/files.h"
#include "platform/checker/unfetched_errors.h"
#include "platform/machine/design_catalog.h"
#include "platform/machine/program_settings.h"

namespace rc1000::platform {
namespace {

// Runs after the program's own atexit() functions and destructors, which may still use the machine.
// It does not take the host API's lock, which this thread holds if a signal handler called exit().
[[gnu::destructor]] void close_recording_at_exit() {
  Machine* machine = current_machine().get();
  if (machine == nullptr || machine->process != getpid()) return;
  // If exit() has interrupted the simulator, the machine's state is not consistent.
  if (SimulatorLock::is_used_by_this_thread()) return Interruption::close_during_exit();
  SimulatorLock::lock();
  machine->checker.at_exit_without_close();
  machine->finish_devices();
  machine->schedule.finish();
  if (machine->recorder.active()) machine->recording.finalise();
  SimulatorLock::unlock();
}

void guard_recording_against_fork() {
  [[maybe_unused]] static const int kRegistered = pthread_atfork(nullptr, nullptr, [] {
    if (current_machine()) current_machine()->recording.abandon();
  });
}

void check_bars_fit(Device& device, const host::FoundFunction& function) {
  for (unsigned bar = 0; bar < pci::kBars; ++bar) {
    if (function.bars[bar].bytes == device.function().header().bars[bar].bytes) continue;
    throw bad_input("BAR{} of {} does not fit in the PCI bus's 256 MiB of addresses", bar,
                    device.title());
  }
}

// Runs each node's firmware, and makes a handle for each device that it finds.
void boot(Machine& machine) {
  auto interrupt_check = machine.checker.interrupts.begin();
  for (rc1000_node* handle : machine.node_handles) {
    rc1000_node& node = *machine.handles.get(handle);
    const std::vector<host::FoundFunction> found = node.model.host.boot();
    for (const auto& device : node.model.devices) {
      const host::FoundFunction& function =
          *std::ranges::find_if(found, [&slot = device->slot()](const auto& candidate) {
            return candidate.bridge == slot.bridge && candidate.slot == slot.number;
          });
      check_bars_fit(*device, function);
      node.devices.push_back(machine.handles.add(std::make_shared<rc1000_device>(
          rc1000_device{node, *device, function, **interrupt_check++})));
    }
  }
}

void set_breakpoint_of_replay(Machine& machine) {
  const char* time = std::getenv(kReplayBreakVariable);
  if (time == nullptr || machine.recorder.trace() == nullptr) return;
  sc_core::sc_spawn([&machine, due = std::strtoull(time, nullptr, 10)] {
    wait_until(due);
    machine.scheduler.on_programs_stack(rc1000_on_break);
  });
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): SystemC owns the process
}

}  // namespace

Machine::Machine(Settings chosen, Diagnostics::Listener listener, RecordingRequest request)
    : settings(std::move(chosen)),
      design(settle_design(settings)),
      recording(settings, std::move(request), with_stress_report(std::move(listener))),
      network(nodes.size() > 1 ? std::make_unique<Network>("network", settings, recorder)
                               : nullptr),
      call_time(settings.number("host.call_time")) {
  for (const auto& node : nodes) {
    const Track records = recorder.track(fmt::format("{}.memory", node->host.name()), "mapping");
    if (recorder.trace() != nullptr) node->host.memory.enable_checksum();
    node_handles.push_back(handles.add(std::make_shared<rc1000_node>(
        rc1000_node{*node, checker.mappings[node->number], records})));
  }
  // A user's program may load a different design, so only `rc1000` declares the signals of
  // fpga.design in advance.
  if (recording.is_own_program()) {
    for (Device* device : nodes.devices) device->expect_default_design();
  }
  recording.open();
  set_breakpoint_of_replay(*this);
  scheduler.call([this] { boot(*this); });
  handle = handles.add(std::make_shared<rc1000_machine>());
  if (!recording.is_own_program()) recording.keep();
}

void Machine::finish_devices() const {
  for (Device* device : nodes.devices) device->finish();
}

std::unique_ptr<Machine>& current_machine() {
  // Never destroyed: a program may exit() with a machine open, even from a simulated thread.
  static auto* const machine = new std::unique_ptr<Machine>;
  return *machine;
}

Machine& build_machine(Settings settings, Diagnostics::Listener listener,
                       RecordingRequest request) {
  auto& current = current_machine();
  if (current) throw Error(RC1000_E_BUSY, "a machine is already open; close it first");
  reserve_standard_streams();
  take_unfetched_error();
  current = std::make_unique<Machine>(std::move(settings), std::move(listener), std::move(request));
  if (current->recorder.active()) guard_recording_against_fork();
  return *current;
}

}  // namespace rc1000::platform
