#include "platform/guest/guest_machine.h"

#include <mutex>

#include "base/error.h"
#include "platform/checker/policies.h"
#include "platform/guest/guest_host.h"
#include "platform/kernel/fresh_kernel.h"
#include "platform/kernel/scheduler.h"
#include "platform/machine/design_catalog.h"
#include "platform/machine/schedule.h"
#include "platform/recording/recording.h"

namespace rc1000::platform {
namespace {

// Replacements for the default fixes that name calls of the host API.
constexpr std::pair<Rule, const char*> kLinuxFixes[] = {
    {Rule::kDmaWithoutBusMastering, "call pci_set_master() first"},
    {Rule::kDecodeOff, "call pci_enable_device() first"},
    {Rule::kDmaUnmapped,
     "give the card bus addresses from the DMA API, such as sg_dma_address(), and stay within "
     "their lengths"},
    {Rule::kDmaDirection,
     "map the buffer in the other direction or as DMA_BIDIRECTIONAL, or reverse the transfer"},
    {Rule::kDmaWrongDevice, "map or allocate the memory for the device that uses it"},
    {Rule::kMissingSync,
     "call dma_sync_single_for_cpu() or dma_sync_sg_for_cpu() before accessing a mapped buffer, "
     "and "
     "the sync for the device afterwards"},
    {Rule::kLeak, "release it in remove() and after a failed probe(), or use a managed call"},
    {Rule::kNoDesign, "clear FPGA_RESET first"}};

Settings for_a_guest(Settings settings, const Transport& transport) {
  if (!transport.has_simulated_time() && !settings.text("stress.schedule").empty()) {
    throw bad_input(
        "stress.schedule cannot apply to QEMU, whose timing is not simulated; use `rc1000 uml`");
  }
  if (settings.number("cluster.nodes") == 1) return settings;
  throw bad_input("a guest is one node, and cluster.nodes is {}", settings.number("cluster.nodes"));
}

}  // namespace

// Its parts have the same names as in a Node, so traces and waveforms have the same paths.
struct GuestNode : sc_core::sc_module {
  GuestNode(const sc_core::sc_module_name& name, const DeviceParts& parts, Transport& transport,
            const std::vector<std::filesystem::path>& modules, Recorder& recorder)
      : sc_module(name),
        host("host", parts.settings, transport, modules, recorder),
        devices(0, parts, {host.pci, nullptr, host.interrupts}, recorder) {
    for (const auto& device : devices) host.add_device(*device);
  }

  GuestHost host;
  DeviceList devices;
};

struct GuestMachine::Inside {
  Inside(Settings chosen, Transport& transport, const std::vector<std::filesystem::path>& modules,
         Diagnostics::Listener listener, RecordingRequest request)
      : settings(for_a_guest(std::move(chosen), transport)),
        design(settle_design(settings)),
        recording(settings, std::move(request), with_stress_report(std::move(listener))),
        node("node0", parts, transport, modules, recorder) {}

  Settings settings;
  Schedule::Scope schedule{settings};
  fpga::Design design;
  FreshKernel kernel;
  Recording recording;
  Recorder& recorder = recording.recorder();
  DeviceParts parts{settings, design};
  GuestNode node;
  Scheduler scheduler{"scheduler"};
  SimulatorLock simulator;
};

GuestMachine::GuestMachine(Settings settings, Transport& transport,
                           const std::vector<std::filesystem::path>& modules,
                           Diagnostics::Listener listener, RecordingRequest recording)
    : inside_(std::make_unique<Inside>(std::move(settings), transport, modules, std::move(listener),
                                       std::move(recording))) {
  const std::lock_guard simulating(inside_->simulator);
  Diagnostics& checker = inside_->recorder.checker();
  apply_policies(inside_->settings, checker);
  for (const auto& [rule, fix] : kLinuxFixes) checker.set_fix(rule, fix);
  inside_->recorder.watch([this](const Diagnostic& diagnostic, bool is_new) {
    if (is_new) show_to_debugger(diagnostic);
    if (diagnostic.policy == Policy::kAbort) inside_->node.host.stop();
  });
  for (const auto& device : inside_->node.devices) device->expect_default_design();
  inside_->recording.open();
  if (inside_->recording.note_secret()) inside_->node.host.redact_keys();
}

GuestMachine::~GuestMachine() = default;

std::vector<std::string> GuestMachine::dump() {
  return inside_->node.host.dump();
}

void GuestMachine::run(std::function<void()> on_tick) {
  const std::lock_guard simulating(inside_->simulator);
  inside_->recording.keep();
  inside_->scheduler.call([&] {
    sc_core::wait(sc_core::SC_ZERO_TIME);  // for the clocks' signals to take their values
    for (const auto& device : inside_->node.devices) device->power_on();
    inside_->node.host.serve(std::move(on_tick));
  });
}

void GuestMachine::close(const std::string& failure) {
  const std::lock_guard simulating(inside_->simulator);
  if (failure.empty()) inside_->node.host.check_interrupts_at_end();
  for (const auto& device : inside_->node.devices) device->finish();
  inside_->recording.finalise(failure);
}

const std::vector<Diagnostic>& GuestMachine::diagnostics() const {
  return inside_->recorder.diagnostics();
}

}  // namespace rc1000::platform
