// Baseline: the datapath in Verilator alone. The model is that of the shipped design, compiled
// without a profile.
#include "sw/bench/bare_loop.h"

#include <Vdesign.h>

int main() {
  VerilatedContext context;
  context.threads(1);
  Vdesign model(&context);
  rc1000::bench::Workload workload;
  return workload.measure([&] { run_bare_loop(model, workload, [&] { model.eval(); }); });
}
