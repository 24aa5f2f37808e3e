/* Starts a lane a second time, without arming it again. */
#include "mistake.h"

static void drive(bool fixed) {
  encrypt_a_block();
  if (fixed) arm_lane_0(1);
  send_byte(RC1000_SHELL_START + 1); /* cited */
  (void)receive_byte();
}
