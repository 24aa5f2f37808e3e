// A design file's one exported function. It is compiled once for each design, whose Verilated model
// and RC1000_THIS_* facts rc1000_add_design() supplies.
#include <Vdesign.h>
#include <rc1000/design.h>

#include "models/fpga/design_file/datapath_instance.h"

const rc1000_design* rc1000_design_entry() {
  static const rc1000_design kDesign = [] {
    rc1000_design design{};
    design.name = RC1000_THIS_NAME;
    design.description = RC1000_THIS_DESCRIPTION;
    design.cipher = RC1000_THIS_CIPHER;
    design.key_sizes = RC1000_THIS_KEY_SIZES;
    design.rated_clock_hz = RC1000_THIS_RATED_CLOCK_HZ;
    return rc1000::design_file::with_datapath<Vdesign>(design);
  }();
  return &kDesign;
}

// The statics of Verilator's runtime are never destroyed. exit() would do that before a program's
// own atexit() or global destructor closes the machine, which still needs them.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is the linker's
extern "C" int __wrap___cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/,
                                   void* /*library*/) {
  return 0;
}
