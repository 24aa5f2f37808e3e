#include "sw/jobs/shared_job.h"

#include "platform/machine/design_catalog.h"
#include "sw/fastaes/split.h"
#include "sw/jobs/design_checks.h"

namespace rc1000::jobs {

void check_shared_job(const MachineRequest& machine) {
  check_design_has_aes(machine.devices, machine.settings);
  platform::Settings settled = machine.settings;
  platform::settle_design(settled);  // throws if the design cannot be loaded
  platform::check_waveform_hides_password(machine.recording, machine.settings);
}

std::optional<JobReport> run_shared_job(const MachineRequest& machine, fastaes::Job job,
                                        Input& input, Observer& observer) {
  check_shared_job(machine);
  check_key_size(8 * job.key.size(), machine.devices, machine.settings);
  MachineRun run(machine, input.size(), observer);
  fastaes::Split split;
  const bool worked = run.execute([&](MachineRun::Devices devices) {
    const Observer::Progress progress =
        observer.start_progress(input.size(), Observer::Unit::kBytes);
    std::uint64_t done = 0;
    job.read = input.reader();
    job.may_read_ahead = input.size().has_value();
    job.write = [&, write = job.write](std::span<const std::uint8_t> data) {
      write(data);
      progress(done += data.size());
    };
    split = fastaes::run_split(run.node(), devices, job);
  });
  if (!worked) return std::nullopt;
  for (std::size_t i = 0; i < machine.devices.size(); ++i) run.add_result(i, split.shares[i]);
  JobReport report = run.finish();
  report.key_bits = 8 * job.key.size();
  if (machine.devices.size() > 1) report.split = {split.bytes, split.total};
  return report;
}

}  // namespace rc1000::jobs
