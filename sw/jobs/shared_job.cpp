#include "sw/cli/crypt_machine.h"

#include "platform/machine/design_catalog.h"
#include "sw/cli/console.h"
#include "sw/cli/design_fit.h"
#include "sw/cli/machine_run.h"
#include "sw/cli/recording_options.h"
#include "sw/cli/shared_files.h"
#include "sw/fastaes/split.h"

namespace rc1000::cli {

CryptMachine::CryptMachine(const char* command, const Options& options)
    : command_(command),
      options_(options),
      devices_(read_devices(options.devices.value_or(kDefaultDevice))),
      settings_(read_settings(options)) {
  refuse_design_without_aes(devices_, settings_);
  platform::settle_design(settings_);
  refuse_shared_files(options, settings_);
  platform::refuse_waveform_of_a_password(read_recording(command, options, settings_), settings_);
}

void CryptMachine::refuse_key_size(std::size_t bits) const {
  cli::refuse_key_size(bits, devices_, settings_);
}

std::optional<JobReport> CryptMachine::crypt(fastaes::Job job, Input& input) const {
  refuse_key_size(8 * job.key.size());
  MachineRun run(command_, options_, settings_, devices_, input.size());
  fastaes::Split split;
  const bool worked = run.attempt([&](MachineRun::Devices devices) {
    ProgressBar bar(input.size());
    std::uint64_t done = 0;
    job.read = input.reader();
    job.write = [&, write = job.write](std::span<const std::uint8_t> data) {
      write(data);
      bar.show(done += data.size());
    };
    split = fastaes::run_split(run.node(), devices, job);
  });
  if (!worked) return std::nullopt;
  for (std::size_t i = 0; i < devices_.size(); ++i) run.note(i, split.shares[i]);
  JobReport report = run.finish();
  report.key_bits = 8 * job.key.size();
  if (devices_.size() > 1) report.split = {split.bytes, split.total};
  return report;
}

}  // namespace rc1000::cli
