#include "sw/papers/workload.h"

#include <sys/wait.h>

#include <array>
#include <bit>

#include "base/descriptor.h"
#include "base/files.h"
#include "base/process.h"
#include "platform/kernel/fresh_kernel.h"
#include "sw/jobs/machine_run.h"
#include "sw/jobs/seeded_input.h"

namespace rc1000::papers {
namespace {

Error no_figures(fastaes::Kind device, rc1000_status status = RC1000_E_INTERNAL) {
  return {status, "the run on the {} has failed, so it gives no figures",
          jobs::device_name(device)};
}

WorkloadTimes run_in_this_process(const Setup& setup, fastaes::Kind device,
                                  const platform::Settings& settings, std::uint64_t bytes) {
  const std::uint64_t seed = settings.number("seed");
  const auto input = jobs::seeded_input(seed, jobs::kSeededData, bytes);
  jobs::MachineRun run({settings, {device}, {.arguments = setup.run_arguments(device, bytes)}},
                       bytes, setup.observer);
  fastaes::Result result;
  const bool worked = run.execute([&](jobs::MachineRun::Devices devices) {
    fastaes::Job job = jobs::seeded_cipher(seed);
    job.device = devices.front();
    job.read = input->reader();
    job.write = [](auto /*output*/) {};
    result = fastaes::run(run.node(), {&job, 1}).front();
    run.add_result(0, result);
  });
  if (!worked || !run.finish().succeeded()) throw no_figures(device);
  const auto& lanes = result.processing.lanes;
  return {.total = result.total,
          .processing = result.processing.busy,
          .without_transfers = jobs::time_without_transfers(result),
          .transfers = result.transfers,
          .lanes = lanes.size(),
          .first_lane = lanes.empty() ? 0 : lanes.front()};
}

WorkloadTimes run_in_child_process(const Setup& setup, fastaes::Kind device,
                                   const platform::Settings& settings, std::uint64_t bytes) {
  using Bytes = std::array<std::uint8_t, sizeof(WorkloadTimes)>;
  const Descriptor answer = memory_file();
  constexpr int kBadInputStatus = 2;
  Process child([&] {
    try {
      return answer.write(std::bit_cast<Bytes>(run_in_this_process(setup, device, settings, bytes)))
                 ? EXIT_SUCCESS
                 : EXIT_FAILURE;
    } catch (const std::exception& error) {
      setup.observer.message(std::string("error: ") + error.what());
      return is_bad_input(error) ? kBadInputStatus : EXIT_FAILURE;
    }
  });
  const int status = child.wait();
  Bytes times{};
  if (answer.read(times, 0) == sizeof times) return std::bit_cast<WorkloadTimes>(times);
  const bool was_rejected = WIFEXITED(status) && WEXITSTATUS(status) == kBadInputStatus;
  throw no_figures(device, was_rejected ? RC1000_E_SETTING : RC1000_E_INTERNAL);
}

}  // namespace

WorkloadTimes run_workload(const Setup& setup, fastaes::Kind device,
                           const platform::Settings& settings, std::uint64_t bytes) {
  return platform::FreshKernel::is_repeatable()
             ? run_in_this_process(setup, device, settings, bytes)
             : run_in_child_process(setup, device, settings, bytes);
}

}  // namespace rc1000::papers
