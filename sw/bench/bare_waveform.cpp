// Baseline: a waveform of 64 KiB through the datapath, from Verilator's own FST writer.
#include <Vtraced.h>
#include <verilated_fst_c.h>

#include "sw/bench/bare_loop.h"

int main() {
  constexpr std::uint32_t kLaneBlocks = 1024;
  constexpr int kAllLevels = 99;
  constexpr std::uint64_t kHalfPeriodPs = 7143;
  VerilatedContext context;
  context.threads(1);
  context.traceEverOn(true);
  Vtraced model(&context);
  VerilatedFstC waveform;
  model.trace(&waveform, kAllLevels);
  waveform.open("bare.fst");
  rc1000::bench::Workload workload(kLaneBlocks);
  return workload.measure([&] {
    run_bare_loop(model, workload, [&] {
      model.eval();
      context.timeInc(kHalfPeriodPs);
      waveform.dump(context.time());
    });
    waveform.close();
  });
}
