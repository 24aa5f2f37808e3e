// The experiments of the two papers on AES cores. Their cores run bare, since their clocks are
// faster than the board's, and so no setting bears on them.
#include "platform/machine/design_catalog.h"
#include "sw/cli/core_timing.h"
#include "sw/cli/reproduce/experiments.h"
#include "sw/cli/reproduce/module_timing.h"

namespace rc1000::cli {
namespace {

constexpr double kBlockBits = 8 * RC1000_BLOCK_BYTES;

Measures measure_cores(std::initializer_list<std::string> names) {
  Measures measures;
  for (const std::string& name : names) {
    const auto design = platform::open_design(name);
    const CoreTiming core = time_core(*design);
    measures[name + ".interval"] = core.cycles_per_block;
    measures[name + ".latency"] = static_cast<double>(core.latency_cycles);
    measures[name + ".bits"] = design->lanes * kBlockBits / core.cycles_per_block;
  }
  return measures;
}

}  // namespace

Measures measure_hls_paper(const platform::Settings& /*settings*/) {
  Measures measures = measure_cores({"aes-iterative", "aes-iterative-hls", "aes-unrolled2",
                                     "aes-unrolled2-hls", "aes-polyphony", "aes-polyphony-naive"});
  for (const std::string name : {"aes-ctr-module", "aes-ctr-module-hls"}) {
    measures[name + ".bits"] = kBlockBits / time_ctr_module(*platform::open_design(name));
  }
  return measures;
}

Measures measure_parallelism_paper(const platform::Settings& /*settings*/) {
  return measure_cores({"aes-rf1-uf1-pp0d", "aes-rf1-uf1-pp1b", "aes-rf1-uf2-pp0b",
                        "aes-rf1-uf10-pp1b", "aes-rf1-uf10-pp2b", "aes-rf1-uf10-pp3d",
                        "aes-rf2-uf10-pp3d"});
}

}  // namespace rc1000::cli
