/* Polls for the end of a lane, and keeps the bank that the lane is waiting for. */
#include "mistake.h"

static void drive(bool fixed) {
  check(rc1000_load_design(card, NULL));
  fill_bank_0();
  if (fixed) release_banks(1);
  load_key();
  arm_lane_0(1);
  send_byte(RC1000_SHELL_START + 1);
  (void)receive_byte(); /* cited */
}
