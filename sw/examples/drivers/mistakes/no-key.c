/* Starts a lane that has no key. */
#include "mistake.h"

static void drive(bool fixed) {
  check(rc1000_load_design(card, NULL));
  fill_bank_0();
  release_banks(1);
  if (fixed) load_key();
  arm_lane_0(1);
  send_byte(RC1000_SHELL_START + 1); /* cited */
  (void)receive_byte();
}
