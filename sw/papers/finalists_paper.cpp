// The experiments of "A Comparative Study of Performance of AES Final Candidates Using FPGAs": each
// cipher's bare core, and its area on the board's Virtex-E, whose slices are those of a Virtex.
#include <algorithm>

#include "platform/machine/design_catalog.h"
#include "sw/explore/yosys.h"
#include "sw/jobs/core_timing.h"
#include "sw/papers/experiments.h"

namespace rc1000::papers {
namespace {

constexpr std::array<const char*, 5> kFinalists = {"mars", "rc6", "rijndael", "serpent", "twofish"};

explore::Part part_called(const std::vector<explore::Part>& parts, const std::string& module) {
  const auto found = std::ranges::find(parts, module, &explore::Part::module);
  if (found != parts.end()) return *found;
  throw run_failed("Yosys's netlist has no module {}", module);
}

// A lower bound. A slice has two LUTs and two flip-flops.
double slices_for(std::uint64_t luts, std::uint64_t flip_flops) {
  const std::uint64_t slices = (std::max(luts, flip_flops) + 1) / 2;
  return static_cast<double>(slices);
}

}  // namespace

Measurements measure_finalists_paper(const Setup& /*setup*/) {
  Measurements measurements;
  for (const std::string name : kFinalists) {
    const jobs::CoreTiming core = jobs::time_core(*platform::open_design(name));
    const auto setup = static_cast<double>(core.key_setup_cycles.value_or(0));
    measurements[name + ".interval"] = core.cycles_per_block;
    measurements[name + ".bits"] = 8 * RC1000_BLOCK_BYTES / core.cycles_per_block;
    measurements[name + ".setup"] = setup;
    measurements[name + ".setup_over_block"] = setup / core.cycles_per_block;
  }
  return measurements;
}

Measurements estimate_finalists_areas() {
  std::array<std::shared_ptr<const rc1000_design>, kFinalists.size()> opened;
  std::array<const rc1000_design*, kFinalists.size()> designs{};
  for (std::size_t i = 0; i < kFinalists.size(); ++i) {
    opened[i] = platform::open_design(kFinalists[i]);
    designs[i] = opened[i].get();
  }
  const std::vector<std::vector<explore::Part>> parts =
      explore::synthesise(designs, explore::families().front());

  Measurements measurements;
  for (std::size_t i = 0; i < kFinalists.size(); ++i) {
    const std::string name = kFinalists[i];
    const explore::Part cipher = part_called(parts[i], name + "_cipher");
    const explore::Part schedule = part_called(parts[i], name + "_key_schedule");
    const double key_slices = slices_for(schedule.luts, schedule.flip_flops);
    const double core_slices =
        slices_for(cipher.luts - schedule.luts, cipher.flip_flops - schedule.flip_flops);
    measurements[name + ".key_slices"] = key_slices;
    measurements[name + ".core_slices"] = core_slices;
    measurements[name + ".slices"] = key_slices + core_slices;
  }
  return measurements;
}

}  // namespace rc1000::papers
