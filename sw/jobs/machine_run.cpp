#include "sw/cli/machine_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "platform/recording/recording_size.h"
#include "platform/recording/replay.h"
#include "sw/cli/console.h"
#include "sw/cli/design_fit.h"
#include "sw/cli/failure.h"
#include "sw/cli/option_values.h"
#include "sw/cli/recording_options.h"
#include "sw/fastaes/cluster.h"

namespace rc1000::cli {
namespace {

// A wrong output is a finding like the models' own.
void record_outcome(const platform::OpenMachine& machine, const JobReport::Entry& entry) {
  const auto& [device, model, fidelity, result, bare_core_seconds] = entry;
  const rc1000_time end = result.end;
  Record job{.name = device.name, .start = result.start, .end = end, .bytes = result.bytes};
  job.details.add("model", model);
  if (result.nodes > 1) {
    job.details.add("nodes", result.nodes)
        .add("scatter_ps", result.transfers.scatter)
        .add("gather_ps", result.transfers.gather);
  }
  machine.record_job(std::move(job));
  if (result.verification == fastaes::Verification::kNoCipher) {
    machine.report(
        {Severity::kWarning, "output-not-verified",
         fmt::format("the design {} declares no cipher, so its output is not verified", model),
         end});
  }
  if (!result.first_mismatch) return;
  machine.report(
      {Severity::kError, "output-mismatch",
       fmt::format("the {}'s output differs from {}'s at byte {}", device.title,
                   fastaes::cipher_numbered(result.cipher).reference, *result.first_mismatch),
       end});
}

// A board design has no other fidelity than its pins.
std::string fidelity_of(fastaes::Kind kind, const platform::Settings& settings) {
  const bool at_pins =
      kind == fastaes::Kind::kFpga && design_in(settings)->kind == RC1000_DESIGN_BOARD;
  return at_pins ? "pin" : settings.text("simulation.fidelity");
}

std::string replay_line(const platform::Settings& settings,
                        const platform::RecordingRequest& recording) {
  if (!platform::injects_faults(settings)) return {};
  return "to replay this run: " + platform::replay_of_command(settings, recording.arguments);
}

platform::Settings fitted(platform::Settings settings, std::optional<std::uint64_t> bytes) {
  if (bytes) platform::fit_interval_to_job(settings, *bytes);
  return settings;
}

// Each key starts as many lanes as its blocks fill. A launch on the GPU records a fifth as much.
std::uint64_t short_runs_in(std::uint64_t bytes, const Options& options,
                            const std::vector<DeviceName>& devices,
                            const platform::Settings& settings) {
  if (!options.blocks_per_key) return 0;
  const std::uint64_t blocks = read_blocks_per_key(*options.blocks_per_key);
  const std::uint64_t keys = blocks_in(bytes) / blocks;
  const std::uint64_t lanes = design_in(settings)->lanes;
  return (includes(devices, fastaes::Kind::kFpga) ? keys * std::min(lanes, blocks) : 0) +
         (includes(devices, fastaes::Kind::kGpu) ? keys / 5 : 0);
}

}  // namespace

MachineRun::MachineRun(const char* command, const Options& options, platform::Settings settings,
                       std::vector<DeviceName> devices, std::optional<std::uint64_t> bytes)
    : settings_(std::move(settings)),
      names_(std::move(devices)),
      recording_(read_recording(command, options, settings_)),
      replay_(replay_line(settings_, recording_)),
      machine_(
          fitted(settings_, bytes),
          [this](const Diagnostic& diagnostic) {
            print_message(diagnostic);
            if (diagnostic.policy == Policy::kAbort && !replay_.empty()) print_message(replay_);
          },
          recording_) {
  const std::uint64_t size = bytes.value_or(0);
  machine_.foresee(includes(names_, fastaes::Kind::kFpga) ? size : 0,
                   short_runs_in(size, options, names_, settings_));
}

MachineRun::~MachineRun() {
  if (!has_begun_) machine_.discard_recording();
}

bool MachineRun::attempt(const std::function<void(Devices)>& work) {
  try {
    if (includes(names_, fastaes::Kind::kGpu)) machine_.prepare_gpu();
    std::vector<std::unique_ptr<fastaes::Device>> owned;
    std::vector<fastaes::Device*> devices;
    devices.reserve(names_.size());
    for (const DeviceName& name : names_) {
      devices.push_back(
          owned.emplace_back(fastaes::open_on_every_node(machine_.handle(), name.kind)).get());
    }
    has_begun_ = true;
    machine_.keep_recording();
    work(devices);
    return true;
  } catch (const std::exception& error) {
    // A model that has named the cause says more than the driver that saw the effect. But only
    // that one says on which node.
    const auto* failure = dynamic_cast<const fastaes::Error*>(&error);
    const bool explained =
        failure != nullptr && std::ranges::any_of(machine_.diagnostics(), is_error);
    const bool faulted =
        failure != nullptr && !replay_.empty() && exit_for(failure->status()) == Exit::kRunFailed;
    if (!has_begun_ && !explained && exit_for(error) == Exit::kBadInput) throw;
    machine_.close_recording(error.what());
    if (!explained && !faulted) throw;
    if (!explained || settings_.number("cluster.nodes") > 1)
      print_message(std::string("error: ") + error.what());
    if (faulted) print_message(replay_);
    return false;
  }
}

void MachineRun::note(std::size_t device, const fastaes::Result& result) {
  const DeviceName& name = names_[device];
  report_.entries.push_back(
      {name, model_of(name.kind, settings_), fidelity_of(name.kind, settings_), result});
  record_outcome(machine_, report_.entries.back());
}

JobReport MachineRun::finish() {
  report_.simulated = rc1000_now(node());
  machine_.close_recording();
  report_.diagnostics = machine_.diagnostics();
  report_.how_to_open = how_to_open(recording_);
  if (!report_.is_right() && !replay_.empty()) print_message(replay_);
  report_.wall_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
  return std::move(report_);
}

}  // namespace rc1000::cli
