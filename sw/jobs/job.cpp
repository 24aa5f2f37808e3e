#include "sw/jobs/job.h"

#include <algorithm>

#include "platform/machine/design_catalog.h"
#include "sw/jobs/core_timing.h"
#include "sw/jobs/design_checks.h"
#include "sw/jobs/kernel_job.h"
#include "sw/jobs/output_check.h"
#include "sw/jobs/stream_job.h"

namespace rc1000::jobs {
namespace {

std::vector<fastaes::Result> run_on(rc1000_node* node, MachineRun::Devices devices,
                                    const fastaes::Job& cipher, Input& input, Output* output,
                                    std::span<OutputCheck> checks, Observer& observer) {
  const Observer::Progress progress = observer.start_progress(input.size(), Observer::Unit::kBytes);
  std::vector<std::uint64_t> done(devices.size());
  std::vector<fastaes::Job> jobs(devices.size(), cipher);
  for (std::size_t i = 0; i < devices.size(); ++i) {
    jobs[i].device = devices[i];
    jobs[i].read = input.reader();
    jobs[i].may_read_ahead = input.size().has_value();
    jobs[i].write = [&, i](std::span<const std::uint8_t> data) {
      if (i == 0 && output != nullptr) output->write(data);
      if (!checks.empty()) checks[i].add(data);
      done[i] += data.size();
      progress(std::ranges::min(done));
    };
  }
  return fastaes::run(node, jobs);
}

// Returns the time for the same cipher keys and blocks on the datapath alone, at the board's core
// clock. Returns nothing for a board design (a whole FPGA), which cannot run without the board.
std::optional<double> seconds_on_the_bare_core(platform::Settings settings, const fastaes::Job& job,
                                               std::uint64_t bytes) {
  const auto design = design_in(settings);
  if (design->kind != RC1000_DESIGN_DATAPATH) return std::nullopt;
  const auto cycles_for = [&](std::uint64_t blocks) {
    return cycles_under_one_key(*design, job.key.size(), blocks);
  };
  const std::uint64_t whole_keys = blocks_in(bytes) / job.blocks_per_key;
  const std::uint64_t cycles = (whole_keys > 0 ? whole_keys * cycles_for(job.blocks_per_key) : 0) +
                               cycles_for(blocks_in(bytes) % job.blocks_per_key);
  platform::settle_design(settings);
  return static_cast<double>(cycles) / static_cast<double>(settings.number("fpga.core_clock"));
}

}  // namespace

void check_job(const JobRequest& request) {
  const auto& [settings, devices, recording, kernel] = request.machine;
  if (kernel) return check_kernel_job(request);
  if (has_bus_design(request.machine)) return check_stream_job(request.machine);
  check_devices_have_cipher(devices, settings);
  check_key_size(8 * request.cipher.key.size(), devices, settings);
}

std::optional<JobReport> run_job(const JobRequest& request, Input& input, Output* output,
                                 Observer& observer) {
  if (request.machine.kernel) return run_kernel_job(request, input, output, observer);
  if (has_bus_design(request.machine)) return run_stream_job(request, input, output, observer);
  check_job(request);
  const platform::Settings& settings = request.machine.settings;
  const fastaes::Job& cipher = request.cipher;
  MachineRun run(request.machine, input.size(), observer);
  std::vector<fastaes::Result> results;
  std::vector<OutputCheck> checks;
  while (request.expected != nullptr && checks.size() < request.machine.devices.size())
    checks.emplace_back(*request.expected);
  const bool worked = run.execute([&](MachineRun::Devices devices) {
    results = run_on(run.node(), devices, cipher, input, output, checks, observer);
  });
  if (!worked) return std::nullopt;

  for (std::size_t i = 0; i < results.size(); ++i) run.add_result(i, results[i]);
  for (std::size_t i = 0; i < checks.size(); ++i)
    run.add_check(i, kExpectedFile, checks[i].finish());
  JobReport report = run.finish();
  report.key_bits = 8 * cipher.key.size();
  report.blocks_per_key = cipher.blocks_per_key;
  if (cipher.blocks_per_key == 0 || !report.succeeded()) return report;
  for (JobReport::Entry& entry : report.entries) {
    if (entry.device != fastaes::Kind::kFpga || !needs_key({entry.device}, settings)) continue;
    entry.bare_core_seconds = seconds_on_the_bare_core(settings, cipher, entry.result.bytes);
  }
  return report;
}

}  // namespace rc1000::jobs
