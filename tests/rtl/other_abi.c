/* A design file from a version of the ABI that does not exist yet. */
#include <rc1000/design.h>

const rc1000_design* rc1000_design_entry(void) {
  static const rc1000_design design = {.abi = RC1000_DESIGN_ABI + 1, .size = sizeof design};
  return &design;
}
