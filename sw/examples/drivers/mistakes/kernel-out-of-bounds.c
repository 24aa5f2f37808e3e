/* Each work-item writes words[id + 1], so the last one writes past the end. */
#include "launch.h"

static void drive(bool fixed) {
  launch(fixed ? "mad.lo.u32 %r1, %r0, 4, %r1; st.shared.u32 [%r1], %r0;"
               : HERE "mad.lo.u32 %r1, %r0, 4, %r1; st.shared.u32 [%r1+4], %r0;"); /* cited */
}
