#include "sw/cli/reproduce/workload.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <bit>
#include <csignal>
#include <cstring>

#include "platform/kernel/fresh_kernel.h"
#include "sw/cli/device_names.h"
#include "sw/cli/failure.h"
#include "sw/cli/files.h"
#include "sw/cli/input.h"
#include "sw/cli/machine_run.h"

namespace rc1000::cli {
namespace {

Failure no_figures(const std::string& device, Exit exit = Exit::kRunFailed) {
  return {exit, "the run on the {} has failed, so it gives no figures", device};
}

WorkloadTimes run_in_this_process(const std::string& device, const platform::Settings& settings,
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
  if (!worked || !run.finish().is_right()) throw no_figures(device);
  const auto& lanes = result.processing.lanes;
  return {.total = result.total,
          .processing = result.processing.busy,
          .without_transfers = time_without_transfers(result),
          .transfers = result.transfers,
          .lanes = lanes.size(),
          .first_lane = lanes.empty() ? 0 : lanes.front()};
}

WorkloadTimes run_in_child_process(const std::string& device, const platform::Settings& settings,
                                   std::uint64_t bytes) {
  using Bytes = std::array<std::uint8_t, sizeof(WorkloadTimes)>;
  const Descriptor answer = memory_file();
  const pid_t child = fork();
  if (child < 0) throw Failure(Exit::kRunFailed, "no process can be started: {}", strerror(errno));
  if (child == 0) {
    // Only the parent reports an interrupt. The child is killed when the parent exits.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_IGN);
    std::signal(SIGABRT, SIG_DFL);
    _exit(exit_status_of([&] {
      const auto times = std::bit_cast<Bytes>(run_in_this_process(device, settings, bytes));
      return answer.write(times) ? Exit::kSuccess : Exit::kRunFailed;
    }));
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  Bytes times{};
  if (answer.read(times, 0) == sizeof times) return std::bit_cast<WorkloadTimes>(times);
  const bool is_bad_input = WIFEXITED(status) && WEXITSTATUS(status) == int(Exit::kBadInput);
  throw no_figures(device, is_bad_input ? Exit::kBadInput : Exit::kRunFailed);
}

}  // namespace

WorkloadTimes run_workload(const std::string& device, const platform::Settings& settings,
                           std::uint64_t bytes) {
  return platform::FreshKernel::is_repeatable() ? run_in_this_process(device, settings, bytes)
                                                : run_in_child_process(device, settings, bytes);
}

}  // namespace rc1000::cli
