// The experiments of the paper on AES with a GPU cluster: three sizes of job, on one GPU in
// fragments of two sizes, and on 4 and 8 nodes.
#include <fmt/core.h>

#include "sw/jobs/job_report.h"
#include "sw/papers/experiments.h"

namespace rc1000::papers {
namespace {

struct Experiment {
  const char* name;
  const char* nodes;
  const char* fragment;  // on a cluster, no share is larger
};
constexpr Experiment kExperiments[] = {{"small-fragments", "1", "128MiB"},
                                       {"one-gpu", "1", "256MiB"},
                                       {"4-nodes", "4", "256MiB"},
                                       {"8-nodes", "8", "256MiB"}};
constexpr std::uint64_t kJobMebibytes[] = {256, 512, 1024};

}  // namespace

Measurements measure_cluster_paper(const Setup& setup) {
  const platform::Settings& settings = setup.settings;
  platform::Settings chosen = settings;
  // The GPU's times are the same at every fidelity, and these jobs are 7 GiB in all.
  for (const auto& [key, value] :
       {std::pair("gpu.profile", "gtx560ti"), {"simulation.fidelity", "fast"}}) {
    if (!settings.is_set(key)) chosen.set(key, value);
  }
  std::uint64_t all = 0;
  for (const std::uint64_t mebibytes : kJobMebibytes)
    all += std::size(kExperiments) * (mebibytes << 20);
  const Observer::Progress progress = setup.observer.start_progress(all, Observer::Unit::kBytes);
  std::uint64_t done = 0;

  Measurements measurements;
  for (const Experiment& experiment : kExperiments) {
    chosen.set("cluster.nodes", experiment.nodes);
    chosen.set("gpu.chunk", experiment.fragment);
    for (const std::uint64_t mebibytes : kJobMebibytes) {
      const WorkloadTimes result =
          run_workload(setup, fastaes::Kind::kGpu, chosen, mebibytes << 20);
      const transfer_times& moved = result.transfers;
      for (const auto& [part, time] :
           {std::pair("scatter", moved.scatter),
            {"upload", moved.upload},
            {"processing", result.processing},
            {"download", moved.download},
            {"gather", moved.gather},
            {"total", result.total},
            {"without-network", result.total - moved.scatter - moved.gather}}) {
        measurements[fmt::format("{}.{}.{}", experiment.name, mebibytes, part)] =
            jobs::in_seconds(time);
      }
      progress(done += mebibytes << 20);
    }
  }
  return measurements;
}

}  // namespace rc1000::papers
