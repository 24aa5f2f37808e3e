// `run` and `compare`, which differ only in how many devices they take.
#include <algorithm>

#include "platform/machine/design_catalog.h"
#include "sw/cli/commands.h"
#include "sw/cli/conclusion.h"
#include "sw/cli/console.h"
#include "sw/cli/core_timing.h"
#include "sw/cli/design_fit.h"
#include "sw/cli/device_names.h"
#include "sw/cli/input.h"
#include "sw/cli/key_text.h"
#include "sw/cli/machine_run.h"
#include "sw/cli/option_values.h"
#include "sw/cli/shared_files.h"

namespace rc1000::cli {
namespace {

// The keys and the first counter, which every device's job shares.
fastaes::Job cipher_for(const Options& options, std::uint64_t seed) {
  fastaes::Job job = seeded_cipher(seed);
  if (options.key) job.key = read_key(*options.key);
  if (options.iv) job.iv = read_iv(*options.iv);
  if (options.blocks_per_key) job.blocks_per_key = read_blocks_per_key(*options.blocks_per_key);
  return job;
}

// The first device's output goes to `output`; the others' is only checked.
std::vector<fastaes::Result> run_on(rc1000_node* node, MachineRun::Devices devices,
                                    const fastaes::Job& cipher, Input& input, Output* output) {
  ProgressBar bar(input.size());
  std::vector<std::uint64_t> done(devices.size());
  std::vector<fastaes::Job> jobs(devices.size(), cipher);
  for (std::size_t i = 0; i < devices.size(); ++i) {
    jobs[i].device = devices[i];
    jobs[i].read = input.reader();
    jobs[i].write = [&, i](std::span<const std::uint8_t> data) {
      if (i == 0 && output != nullptr) output->write(data);
      done[i] += data.size();
      bar.show(std::ranges::min(done));
    };
  }
  return fastaes::run(node, jobs);
}

// The same keys and blocks on the datapath alone, at the board's core clock. A board design cannot
// be taken off the board.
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

Exit run_job(const char* command, const Options& options, const std::vector<DeviceName>& devices) {
  const platform::Settings settings = read_settings(options);
  const std::uint64_t seed = settings.number("seed");
  if (options.in && options.size) throw Failure(Exit::kBadInput, "give --in or --size, not both");
  if (options.in && (!options.key || !options.iv) && needs_key(devices, settings)) {
    throw Failure(Exit::kBadInput, "--in needs both --key and --iv, and {} is missing",
                  options.key ? "--iv" : "--key");
  }
  const fastaes::Job cipher = cipher_for(options, seed);
  refuse_devices_without_the_cipher(devices, settings);
  refuse_key_size(8 * cipher.key.size(), devices, settings);
  if (options.blocks_per_key && !needs_key(devices, settings)) {
    throw Failure(Exit::kBadInput, "the design {} takes no key for --blocks-per-key to change",
                  model_of(fastaes::Kind::kFpga, settings));
  }
  const std::uint64_t size = read_size(options.size.value_or(kDefaultSize));

  refuse_shared_files(options, settings);
  const auto output = options.out ? std::make_unique<Output>("--out", *options.out) : nullptr;
  refuse_json_beside(options, {output.get()});
  const auto input = options.in ? open_input(*options.in, devices.size() > 1)
                                : seeded_input(seed, kSeededData, size);

  MachineRun run(command, options, settings, devices, input->size());
  std::vector<fastaes::Result> results;
  const bool worked = run.attempt([&](MachineRun::Devices opened) {
    results = run_on(run.node(), opened, cipher, *input, output.get());
  });
  if (!worked) return Exit::kRunFailed;
  for (std::size_t i = 0; i < devices.size(); ++i) run.note(i, results[i]);
  JobReport report = run.finish();
  report.key_bits = 8 * cipher.key.size();
  report.blocks_per_key = cipher.blocks_per_key;
  for (JobReport::Entry& entry : report.entries) {
    if (!options.blocks_per_key || entry.device.kind != fastaes::Kind::kFpga ||
        !report.is_right() || !needs_key({entry.device}, settings))
      continue;
    entry.bare_core_seconds = seconds_on_the_bare_core(settings, cipher, entry.result.bytes);
  }
  return finalise(report, options, {output.get()});
}

}  // namespace

Exit run(const Options& options) {
  const auto devices = read_devices(options.devices.value_or(kDefaultDevice));
  if (devices.size() > 1) {
    throw Failure(Exit::kBadInput, "run takes one device; `rc1000 compare` takes several");
  }
  return run_job("run", options, devices);
}

Exit compare(const Options& options) {
  return run_job("compare", options, read_devices(options.devices.value_or("fpga,gpu")));
}

}  // namespace rc1000::cli
