/* Work-item 0 writes words[0], and all read it with no barrier in between. */
#include "launch.h"

#define WRITE "setp.eq.u32 %p, %r0, 0; @%p st.shared.u32 [%r1], 7;"

static void drive(bool fixed) {
  launch(fixed ? WRITE "bar.sync 0; ld.shared.u32 %r2, [%r1];"
               : HERE WRITE "ld.shared.u32 %r2, [%r1];"); /* cited */
}
