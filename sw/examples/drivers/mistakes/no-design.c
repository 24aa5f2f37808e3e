/* Starts a lane of an FPGA that is empty. */
#include "mistake.h"

static void drive(bool mended) {
  if (mended) {
    encrypt_a_block();
    arm_lane_0(1);
  }
  send_byte(RC1000_SHELL_START + 1); /* cited */
  (void)receive_byte();
}
