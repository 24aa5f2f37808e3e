// The experiments of "Design Exploration of AES Accelerators on FPGAs and GPUs": 8 MiB on each of
// five platforms, a machine for each.
#include "base/units.h"
#include "platform/machine/design_catalog.h"
#include "sw/jobs/core_timing.h"
#include "sw/jobs/devices.h"
#include "sw/papers/experiments.h"

namespace rc1000::papers {
namespace {

constexpr std::uint64_t kWorkloadBytes = std::uint64_t{8} << 20;

struct Platform {
  fastaes::Kind device;
  const char* profile;  // null for the FPGA
};

double megahertz(const platform::Settings& settings, const std::string& key) {
  return static_cast<double>(settings.number(key)) / 1e6;
}

}  // namespace

Measurements measure_rc1000_paper(const Setup& setup) {
  const platform::Settings& settings = setup.settings;
  using enum fastaes::Kind;
  platform::Settings settled = settings;
  platform::settle_design(settled);
  const jobs::CoreTiming core = jobs::time_core(*jobs::design_in(settings));
  Measurements measurements = {{"core.cycles", core.cycles_per_block},
                               {"core.latency", static_cast<double>(core.latency_cycles) /
                                                    megahertz(settled, "fpga.core_clock")}};

  for (const Platform& platform : {Platform{kFpga, nullptr},
                                   {kGpu, "gt520"},
                                   {kGpu, "gt555m"},
                                   {kCpu, "pentium4"},
                                   {kCpu, "core-i7"}}) {
    const std::string device = jobs::device_name(platform.device);
    platform::Settings chosen = settled;
    const bool is_fpga = platform.profile == nullptr;
    if (!is_fpga) chosen.set(device + ".profile", platform.profile);
    const WorkloadTimes result = run_workload(setup, platform.device, chosen, kWorkloadBytes);

    const std::string name = is_fpga ? device : platform.profile;
    const double clock = megahertz(chosen, is_fpga ? "fpga.core_clock" : device + ".clock");
    const double with = rate_of(kWorkloadBytes, result.total);
    const double without = rate_of(kWorkloadBytes, result.without_transfers);
    measurements.insert({{name + ".with", with},
                         {name + ".with_per_mhz", with / clock},
                         {name + ".without", without},
                         {name + ".without_per_mhz", without / clock}});
    if (is_fpga)
      measurements["fpga.lane"] = rate_of(kWorkloadBytes / result.lanes, result.first_lane);
  }
  return measurements;
}

}  // namespace rc1000::papers
