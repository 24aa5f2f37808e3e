#include "sw/cli/reproduce/workload.h"

#include "sw/cli/device_names.h"
#include "sw/cli/failure.h"
#include "sw/cli/input.h"
#include "sw/cli/machine_run.h"

namespace rc1000::cli {

fastaes::Result run_workload(const std::string& device, const platform::Settings& settings,
                             std::uint64_t bytes) {
  const std::uint64_t seed = settings.number("seed");
  const auto input = seeded_input(seed, kSeededData, bytes);
  const Options options{.devices = device,
                        .size = platform::format_quantity(bytes, platform::Dimension::kSize)};
  MachineRun run("run", options, settings, read_devices(device), bytes);
  fastaes::Result result;
  const bool worked = run.attempt([&](MachineRun::Devices devices) {
    fastaes::Job job = seeded_cipher(seed);
    job.device = devices.front();
    job.read = input->reader();
    job.write = [](auto /*output*/) {};
    result = fastaes::run(run.node(), {&job, 1}).front();
    run.note(0, result);
  });
  if (worked && run.finish().is_right()) return result;
  throw Failure(Exit::kRunFailed, "the run on the {} has failed, so it gives no figures", device);
}

}  // namespace rc1000::cli
