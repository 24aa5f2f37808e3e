/* The work-items from 40 on return before the barrier. */
#include "launch.h"

static void drive(bool fixed) {
  launch(fixed ? "setp.ge.u32 %p, %r0, 40; bar.sync 0; @%p ret;"
               : HERE "setp.ge.u32 %p, %r0, 40; @%p ret; bar.sync 0;"); /* cited */
}
