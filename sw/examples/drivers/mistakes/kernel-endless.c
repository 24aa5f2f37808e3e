/* Counts down in twos until zero, which an odd id never reaches. */
#define SETTINGS "gpu.instruction_limit=100000"
#include "launch.h"

#define LOOP(comparison) \
  "again: sub.s32 %r0, %r0, 2; setp." comparison ".s32 %p, %r0, 0; @%p bra again;"

static void drive(bool fixed) {
  launch(fixed ? LOOP("gt") : HERE LOOP("ne")); /* cited */
}
