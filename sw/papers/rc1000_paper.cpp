// The experiments of "Design Exploration of AES Accelerators on FPGAs and GPUs": 8 MiB on each of
// five platforms, a machine for each.
#include "base/units.h"
#include "platform/machine/design_catalog.h"
#include "sw/cli/core_timing.h"
#include "sw/cli/design_fit.h"
#include "sw/cli/reproduce/experiments.h"
#include "sw/cli/reproduce/workload.h"

namespace rc1000::cli {
namespace {

constexpr std::uint64_t kWorkloadBytes = std::uint64_t{8} << 20;

struct Platform {
  std::string device;
  const char* profile;  // null for the FPGA
};

double megahertz(const platform::Settings& settings, const std::string& key) {
  return static_cast<double>(settings.number(key)) / 1e6;
}

}  // namespace

Measures measure_rc1000_paper(const platform::Settings& settings) {
  platform::Settings settled = settings;
  platform::settle_design(settled);
  const CoreTiming core = time_core(*design_in(settings));
  Measures measures = {{"core.cycles", core.cycles_per_block},
                       {"core.latency", static_cast<double>(core.latency_cycles) /
                                            megahertz(settled, "fpga.core_clock")}};

  for (const Platform& platform : {Platform{"fpga", nullptr},
                                   {"gpu", "gt520"},
                                   {"gpu", "gt555m"},
                                   {"cpu", "pentium4"},
                                   {"cpu", "core-i7"}}) {
    platform::Settings chosen = settled;
    const bool is_fpga = platform.profile == nullptr;
    if (!is_fpga) chosen.set(platform.device + ".profile", platform.profile);
    const WorkloadTimes result = run_workload(platform.device, chosen, kWorkloadBytes);

    const std::string name = is_fpga ? platform.device : platform.profile;
    const double clock =
        megahertz(chosen, is_fpga ? "fpga.core_clock" : platform.device + ".clock");
    const double with = rate_of(kWorkloadBytes, result.total);
    const double without = rate_of(kWorkloadBytes, result.without_transfers);
    measures.insert({{name + ".with", with},
                     {name + ".with_per_mhz", with / clock},
                     {name + ".without", without},
                     {name + ".without_per_mhz", without / clock}});
    if (is_fpga) measures["fpga.lane"] = rate_of(kWorkloadBytes / result.lanes, result.first_lane);
  }
  return measures;
}

}  // namespace rc1000::cli
