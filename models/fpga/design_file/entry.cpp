// The only exported function of a design file (a shared library with the Verilated RTL). This
// source file is compiled once for each design. The generated this_design.h declares that design's
// Verilated models and the RC1000_THIS_* macros.
#include <rc1000/design.h>
#include <this_design.h>
#include <this_sources.h>
#include <this_verilog.h>

#include "models/fpga/design_file/board_instance.h"
#include "models/fpga/design_file/bus_pins.h"
#include "models/fpga/design_file/datapath_instance.h"

namespace {

using namespace rc1000::design_file;

constexpr rc1000_design kProperties{.name = RC1000_THIS_NAME,
                                    .description = RC1000_THIS_DESCRIPTION,
                                    .cipher = RC1000_THIS_CIPHER,
                                    .lanes = RC1000_THIS_LANES,
                                    .key_sizes = RC1000_THIS_KEY_SIZES,
                                    .rated_clock_hz = RC1000_THIS_RATED_CLOCK_HZ,
                                    .verilog = kThisVerilog,
                                    .interfaces = kThisInterfaces,
                                    .has_dpi = RC1000_THIS_HAS_DPI};

// The Verilator version, and the evaluation shortcuts (see evaluation.h) that the build applied. To
// show them: `readelf -p .rc1000.build FILE`.
[[gnu::used, gnu::section(".rc1000.build")]] constexpr char kBuild[] = RC1000_THIS_BUILD;

rc1000_design describe_design() {
  source_facts = {kThisVerilog, kThisCombinationalLoops, kThisMemoryFiles, kThisCoveredFiles};
#if RC1000_THIS_HAS_BUSES
  return as_board_design<Vdesign, BusPins<Vdesign>>(kProperties);
#elif RC1000_THIS_LANES == 0
  return as_board_design<Vdesign>(kProperties);
#else
  static const rc1000_design kInRtlShell = as_board_design<Vshell>(kProperties);
  rc1000_design design = as_datapath<Vdesign>(kProperties);
  design.in_rtl_shell = &kInRtlShell;
  return design;
#endif
}

}  // namespace

const rc1000_design* rc1000_design_entry() {
  static const rc1000_design kDesign = describe_design();
  return &kDesign;
}

// Keeps the static objects of Verilator's runtime from being destroyed. A program may close the
// simulated machine in an atexit() handler or a global destructor, which runs later and still needs
// those objects.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is the linker's
extern "C" int __wrap___cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/,
                                   void* /*library*/) {
  return 0;
}
