/* Sends never_idle.v a byte that makes it call $fatal. The diagnostic cites no line. */
#include "mistake.h"

static void drive(bool fixed) {
  check(rc1000_load_design(card, "./never_idle.so"));
  send_byte(fixed ? 1 : 255);
  check(rc1000_delay(node, 10 * RC1000_US));
}
