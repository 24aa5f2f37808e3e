// `run` and `compare`, which differ only in how many devices they take.
#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>

#include "platform/design_catalog.h"
#include "platform/open_machine.h"
#include "platform/recording_size.h"
#include "platform/replay.h"
#include "sw/cli/commands.h"
#include "sw/cli/console.h"
#include "sw/cli/input.h"
#include "sw/cli/job_report.h"
#include "sw/cli/output.h"
#include "sw/cli/recording_options.h"

namespace rc1000::cli {
namespace {

enum SeededStream { kData, kKey, kIv };

// The key and the first counter, which every device's job shares.
fastaes::Job cipher_for(const Options& options, std::uint64_t seed) {
  fastaes::Job job;
  job.key.resize(AES_BLOCK_BYTES);
  seeded_input(seed, kKey, job.key.size())->read(0, job.key);
  seeded_input(seed, kIv, job.iv.size())->read(0, job.iv);
  if (options.key) job.key = read_key(*options.key);
  if (options.iv) job.iv = read_iv(*options.iv);
  return job;
}

// The first device's output goes to `output`; the others' is only checked.
std::vector<fastaes::Result> run_on(rc1000_node* node, const std::vector<DeviceName>& names,
                                    const fastaes::Job& cipher, Input& input, Output* output) {
  ProgressBar bar(input.size());
  std::vector<std::uint64_t> done(names.size());
  std::vector<std::unique_ptr<fastaes::Device>> devices;
  std::vector<fastaes::Job> jobs(names.size(), cipher);
  for (std::size_t i = 0; i < names.size(); ++i) {
    jobs[i].device = devices.emplace_back(fastaes::open_device(node, names[i].kind)).get();
    jobs[i].read = [&input](auto offset, auto buffer) { return input.read(offset, buffer); };
    jobs[i].write = [&, i](std::span<const std::uint8_t> data) {
      if (i == 0 && output != nullptr) output->write(data);
      done[i] += data.size();
      bar.show(std::ranges::min(done));
    };
  }
  return fastaes::run(node, jobs);
}

// A wrong output is a finding like the models' own.
void record_outcome(const platform::OpenMachine& machine, const JobReport::Entry& entry) {
  const auto& [device, model, fidelity, result] = entry;
  const rc1000_time end = result.start + result.total;
  Record job{.name = device.name, .start = result.start, .end = end, .bytes = result.bytes};
  job.details.add("model", model);
  machine.record_job(std::move(job));
  if (result.verification == fastaes::Verification::kNoCipher) {
    machine.report(
        {Severity::kWarning, "output-not-verified",
         fmt::format("the design {} declares no cipher, so its output is not verified", model),
         end});
  }
  if (!result.first_mismatch) return;
  machine.report({Severity::kError, "output-mismatch",
                  fmt::format("the {}'s output differs from OpenSSL's at byte {}", device.title,
                              *result.first_mismatch),
                  end});
}

// A board design has no other fidelity than its pins.
std::string fidelity_of(fastaes::Kind kind, const platform::Settings& settings) {
  const bool at_pins =
      kind == fastaes::Kind::kFpga &&
      platform::open_design(settings.text("fpga.design"))->kind == RC1000_DESIGN_BOARD;
  return at_pins ? "pin" : settings.text("simulation.fidelity");
}

bool includes(const std::vector<DeviceName>& devices, fastaes::Kind kind) {
  return std::ranges::count(devices, kind, &DeviceName::kind) > 0;
}

bool needs_key(const std::vector<DeviceName>& devices, const platform::Settings& settings) {
  if (devices.size() > 1 || devices.front().kind != fastaes::Kind::kFpga) return true;
  const auto design = platform::open_design(settings.text("fpga.design"));
  return design->kind != RC1000_DESIGN_DATAPATH || design->key_sizes != 0;
}

Exit run_job(const char* command, const Options& options, const std::vector<DeviceName>& devices) {
  const auto began = std::chrono::steady_clock::now();
  platform::Settings settings = read_settings(options);
  const std::uint64_t seed = settings.number("seed");
  if (options.in && options.size) throw Failure(Exit::kBadInput, "give --in or --size, not both");
  if (options.in && (!options.key || !options.iv) && needs_key(devices, settings)) {
    throw Failure(Exit::kBadInput, "--in needs both --key and --iv, and {} is missing",
                  options.key ? "--iv" : "--key");
  }
  const fastaes::Job cipher = cipher_for(options, seed);
  const std::uint64_t size = read_size(options.size.value_or("8MiB"));

  const auto output = options.out ? std::make_unique<Output>(*options.out) : nullptr;
  const bool data_on_stdout = output && output->is_standard_output();
  if (data_on_stdout && options.json) {
    throw Failure(Exit::kBadInput, "--json and --out both need standard output; give --out a file");
  }
  const platform::RecordingRequest recording = read_recording(command, options);
  const auto input =
      options.in ? open_input(*options.in, devices.size() > 1) : seeded_input(seed, kData, size);
  const std::string replay =
      platform::injects_faults(settings)
          ? "to replay this run: " + platform::replay_of_command(settings, recording.arguments)
          : "";
  if (const auto bytes = input->size()) platform::fit_interval_to_job(settings, *bytes);
  const auto listener = [&replay](const Diagnostic& diagnostic) {
    print_message(diagnostic);
    if (diagnostic.policy == Policy::kAbort && !replay.empty()) print_message(replay);
  };
  const platform::OpenMachine machine(settings, listener, recording);
  if (includes(devices, fastaes::Kind::kFpga)) machine.foresee(input->size().value_or(0));

  std::vector<fastaes::Result> results;
  try {
    if (includes(devices, fastaes::Kind::kGpu)) machine.prepare_gpu();
    results = run_on(machine.node(), devices, cipher, *input, output.get());
  } catch (const std::exception& error) {
    // A model that has named the cause says more than the driver that saw the effect.
    const auto* failure = dynamic_cast<const fastaes::Error*>(&error);
    const bool explained =
        failure != nullptr && std::ranges::any_of(machine.diagnostics(), is_error);
    const bool faulted =
        failure != nullptr && !replay.empty() && exit_for(failure->status()) == Exit::kRunFailed;
    machine.close_recording(error.what());
    if (!explained && !faulted) throw;
    if (!explained) print_message(std::string("error: ") + error.what());
    if (faulted) print_message(replay);
    return Exit::kRunFailed;
  }

  JobReport report{{}, 8 * cipher.key.size(), rc1000_now(machine.node())};
  for (std::size_t i = 0; i < devices.size(); ++i) {
    report.entries.push_back({devices[i], model_of(devices[i].kind, settings),
                              fidelity_of(devices[i].kind, settings), results[i]});
    record_outcome(machine, report.entries.back());
  }
  machine.close_recording();
  report.diagnostics = machine.diagnostics();
  const bool right = std::ranges::none_of(report.diagnostics, is_error);
  if (!right && !replay.empty()) print_message(replay);
  if (right && output) output->finish();
  report.wall_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  if (options.json) {
    print_json(to_json(report));
  } else {
    print_result(to_text(report) + how_to_open(recording), data_on_stdout ? stderr : stdout);
  }
  // Last of all, so that a run which fails in any way has changed no file.
  if (right && output) output->commit();
  return right ? Exit::kSuccess : Exit::kRunFailed;
}

}  // namespace

Exit run(const Options& options) {
  const auto devices = read_devices(options.devices.value_or("fpga"));
  if (devices.size() > 1) {
    throw Failure(Exit::kBadInput, "run takes one device; `rc1000 compare` takes several");
  }
  return run_job("run", options, devices);
}

Exit compare(const Options& options) {
  return run_job("compare", options, read_devices(options.devices.value_or("fpga,gpu")));
}

}  // namespace rc1000::cli
