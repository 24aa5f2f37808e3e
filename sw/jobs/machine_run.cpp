#include "sw/jobs/machine_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "platform/recording/trace_interval.h"
#include "sw/fastaes/cluster.h"

namespace rc1000::jobs {
namespace {

// Adds the job to the trace, and reports a wrong output as a diagnostic.
void record_outcome(const platform::OpenMachine& machine, const JobReport::Entry& entry) {
  const auto& [device, model, fidelity, result, bare_core_seconds, check] = entry;
  const rc1000_time end = result.end;
  Record job{.name = device_name(device), .start = result.start, .end = end, .bytes = result.bytes};
  job.details.add("model", model);
  if (result.nodes > 1) {
    job.details.add("nodes", result.nodes)
        .add("scatter_ps", result.transfers.scatter)
        .add("gather_ps", result.transfers.gather);
  }
  machine.record_job(std::move(job));
  if (!result.first_mismatch) return;
  machine.report(
      {Severity::kError, "output-mismatch",
       fmt::format("the {}'s output differs from {}'s at byte {}", device_title(device),
                   fastaes::cipher_numbered(result.cipher).reference, *result.first_mismatch),
       end});
}

// A board design or a bus design always runs at the pin fidelity.
std::string fidelity_of(fastaes::Kind kind, const platform::Settings& settings) {
  const bool at_pins =
      kind == fastaes::Kind::kFpga && design_in(settings)->kind != RC1000_DESIGN_DATAPATH;
  return at_pins ? "pin" : settings.text("simulation.fidelity");
}

// False for the errors of a job's input and output: run_failed() and closed_pipe().
bool is_driver_error(const std::exception& error) {
  const auto* own = dynamic_cast<const Error*>(&error);
  return own != nullptr && own->status() != RC1000_E_INTERNAL &&
         own->status() != RC1000_E_CANCELLED;
}

platform::Settings with_trace_interval(platform::Settings settings,
                                       std::optional<std::uint64_t> bytes) {
  if (bytes) platform::fit_interval_to_job(settings, *bytes);
  return settings;
}

}  // namespace

bool has_bus_design(const MachineRequest& machine) {
  return includes(machine.devices, fastaes::Kind::kFpga) &&
         design_in(machine.settings)->kind == RC1000_DESIGN_BUS;
}

MachineRun::MachineRun(MachineRequest request, std::optional<std::uint64_t> bytes,
                       Observer& observer)
    : request_(std::move(request)),
      observer_(observer),
      replay_(platform::replay_command(request_.settings, request_.recording.arguments)),
      machine_(
          with_trace_interval(request_.settings, bytes),
          [this](const Diagnostic& diagnostic) {
            observer_.diagnostic(diagnostic);
            if (diagnostic.policy == Policy::kAbort) report_replay_command();
          },
          request_.recording) {}

MachineRun::~MachineRun() {
  if (!has_started_) machine_.discard_recording();
}

bool MachineRun::execute(const std::function<void(Devices)>& work) {
  bool drivers_have_run = false;
  try {
    if (includes(request_.devices, fastaes::Kind::kGpu) && !request_.kernel) machine_.prepare_gpu();
    drivers_have_run = true;
    std::vector<std::unique_ptr<fastaes::Device>> owned;
    std::vector<fastaes::Device*> devices;
    devices.reserve(request_.devices.size());
    for (const fastaes::Kind kind : request_.devices) {
      if (kind == fastaes::Kind::kGpu ? request_.kernel.has_value() : has_bus_design(request_))
        continue;
      devices.push_back(
          owned.emplace_back(fastaes::open_on_every_node(machine_.handle(), kind)).get());
    }
    has_started_ = true;
    machine_.keep_recording();
    work(devices);
    return true;
  } catch (const std::exception& error) {
    // A model's diagnostic names the cause, so the driver's error is left out. On a cluster it is
    // reported too, because only it names the node.
    const bool from_driver = drivers_have_run && is_driver_error(error);
    const bool has_diagnostic =
        from_driver && std::ranges::any_of(machine_.diagnostics(), is_error);
    const bool can_replay = from_driver && !replay_.empty() && !is_bad_input(error);
    if (!has_started_ && !has_diagnostic && is_bad_input(error)) throw;
    machine_.close_recording(error.what());
    if (!has_diagnostic && !can_replay) throw;
    if (!has_diagnostic || request_.settings.number("cluster.nodes") > 1)
      observer_.message(std::string("error: ") + error.what());
    if (can_replay) report_replay_command();
    return false;
  }
}

void MachineRun::add_result(std::size_t device, const fastaes::Result& result) {
  const fastaes::Kind kind = request_.devices[device];
  report_.entries.push_back(
      {kind, model_of(kind, request_.settings), fidelity_of(kind, request_.settings), result});
  record_outcome(machine_, report_.entries.back());
}

void MachineRun::add_check(std::size_t device, const char* reference,
                           std::optional<std::uint64_t> first_mismatch) {
  JobReport::Entry& entry = report_.entries[device];
  entry.check = {reference, first_mismatch};
  if (!first_mismatch) return;
  machine_.report({Severity::kError, "output-mismatch",
                   fmt::format("the {}'s output differs from {} at byte {}",
                               device_title(entry.device), reference, *first_mismatch),
                   entry.result.end});
}

void MachineRun::add_mutual_check(std::optional<std::uint64_t> first_mismatch) {
  add_check(0, "the other device's", first_mismatch);
  report_.entries[1].check = report_.entries[0].check;
}

JobReport MachineRun::finish() {
  for (const JobReport::Entry& entry : report_.entries) {
    if (entry.result.verification != fastaes::Verification::kNoCipher || entry.check ||
        request_.kernel || has_bus_design(request_))
      continue;
    machine_.report({Severity::kWarning, "output-not-verified",
                     fmt::format("the design {} declares no cipher, so its output is not verified",
                                 entry.model),
                     entry.result.end});
  }
  report_.simulated = rc1000_now(node());
  machine_.close_recording();
  report_.diagnostics = machine_.diagnostics();
  const auto files = std::make_shared<std::set<std::string>>();
  for (Diagnostic& diagnostic : report_.diagnostics) {
    const char*& file = diagnostic.cause.file;
    if (file != nullptr) file = files->insert(file).first->c_str();
  }
  report_.source_files = files;
  if (!report_.succeeded()) report_replay_command();
  report_.wall_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  return std::move(report_);
}

void MachineRun::report_replay_command() const {
  if (!replay_.empty()) observer_.message("to replay this run: " + replay_);
}

}  // namespace rc1000::jobs
