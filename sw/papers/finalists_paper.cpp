// The experiments of "A Comparative Study of Performance of AES Final Candidates Using FPGAs": each
// cipher's bare core, and its area on the board's Virtex-E, whose slices are those of a Virtex.
#include <algorithm>

#include "platform/machine/design_catalog.h"
#include "sw/cli/core_timing.h"
#include "sw/cli/failure.h"
#include "sw/cli/reproduce/experiments.h"
#include "sw/cli/synth/yosys.h"

namespace rc1000::cli {
namespace {

constexpr std::array<const char*, 5> kFinalists = {"mars", "rc6", "rijndael", "serpent", "twofish"};

Part part_called(const std::vector<Part>& parts, const std::string& module) {
  const auto found = std::ranges::find(parts, module, &Part::module);
  if (found != parts.end()) return *found;
  throw Failure(Exit::kRunFailed, "Yosys's netlist has no module {}", module);
}

// The fewest that can hold them, at two LUTs and two flip-flops each.
double slices_for(std::uint64_t luts, std::uint64_t flip_flops) {
  const std::uint64_t slices = (std::max(luts, flip_flops) + 1) / 2;
  return static_cast<double>(slices);
}

}  // namespace

Measures measure_finalists_paper(const platform::Settings& /*settings*/) {
  Measures measures;
  for (const std::string name : kFinalists) {
    const CoreTiming core = time_core(*platform::open_design(name));
    const auto setup = static_cast<double>(core.key_setup_cycles.value_or(0));
    measures[name + ".interval"] = core.cycles_per_block;
    measures[name + ".bits"] = 8 * RC1000_BLOCK_BYTES / core.cycles_per_block;
    measures[name + ".setup"] = setup;
    measures[name + ".setup_over_block"] = setup / core.cycles_per_block;
  }
  return measures;
}

Measures estimate_finalists_areas() {
  std::array<std::shared_ptr<const rc1000_design>, kFinalists.size()> opened;
  std::array<const rc1000_design*, kFinalists.size()> designs{};
  for (std::size_t i = 0; i < kFinalists.size(); ++i) {
    opened[i] = platform::open_design(kFinalists[i]);
    designs[i] = opened[i].get();
  }
  const std::vector<std::vector<Part>> parts = synthesise(designs, read_family({}));

  Measures measures;
  for (std::size_t i = 0; i < kFinalists.size(); ++i) {
    const std::string name = kFinalists[i];
    const Part cipher = part_called(parts[i], name + "_cipher");
    const Part schedule = part_called(parts[i], name + "_key_schedule");
    const double key_slices = slices_for(schedule.luts, schedule.flip_flops);
    const double core_slices =
        slices_for(cipher.luts - schedule.luts, cipher.flip_flops - schedule.flip_flops);
    measures[name + ".key_slices"] = key_slices;
    measures[name + ".core_slices"] = core_slices;
    measures[name + ".slices"] = key_slices + core_slices;
  }
  return measures;
}

}  // namespace rc1000::cli
