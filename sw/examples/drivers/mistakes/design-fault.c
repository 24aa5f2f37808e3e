/* Sends never_idle.v a byte that it dies of. The design is to blame, and no line. */
#include "mistake.h"

static void drive(bool mended) {
  check(rc1000_load_design(card, "./never_idle.so"));
  send_byte(mended ? 1 : 255);
  check(rc1000_delay(node, 10 * RC1000_US));
}
