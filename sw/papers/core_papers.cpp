// The experiments of the two papers on AES cores ("hls" and "parallelism"). The cores run without
// the board, since their clocks are faster than the board's. So no setting affects them.
#include "platform/machine/design_catalog.h"
#include "sw/jobs/core_timing.h"
#include "sw/papers/experiments.h"
#include "sw/papers/module_timing.h"

namespace rc1000::papers {
namespace {

constexpr double kBlockBits = 8 * RC1000_BLOCK_BYTES;

Measurements measure_cores(std::initializer_list<std::string> names) {
  Measurements measurements;
  for (const std::string& name : names) {
    const auto design = platform::open_design(name);
    const jobs::CoreTiming core = jobs::time_core(*design);
    measurements[name + ".interval"] = core.cycles_per_block;
    measurements[name + ".latency"] = static_cast<double>(core.latency_cycles);
    measurements[name + ".bits"] = design->lanes * kBlockBits / core.cycles_per_block;
  }
  return measurements;
}

}  // namespace

Measurements measure_hls_paper(const Setup& /*setup*/) {
  Measurements measurements =
      measure_cores({"aes-iterative", "aes-iterative-hls", "aes-unrolled2", "aes-unrolled2-hls",
                     "aes-polyphony", "aes-polyphony-naive"});
  for (const std::string name : {"aes-ctr-module", "aes-ctr-module-hls"}) {
    measurements[name + ".bits"] = kBlockBits / time_ctr_module(*platform::open_design(name));
  }
  return measurements;
}

Measurements measure_parallelism_paper(const Setup& /*setup*/) {
  return measure_cores({"aes-rf1-uf1-pp0d", "aes-rf1-uf1-pp1b", "aes-rf1-uf2-pp0b",
                        "aes-rf1-uf10-pp1b", "aes-rf1-uf10-pp2b", "aes-rf1-uf10-pp3d",
                        "aes-rf2-uf10-pp3d"});
}

}  // namespace rc1000::papers
