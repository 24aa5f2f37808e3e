/* Starts a lane before a design has been loaded into the FPGA. */
#include "mistake.h"

static void drive(bool fixed) {
  if (fixed) {
    encrypt_a_block();
    arm_lane_0(1);
  }
  send_byte(RC1000_SHELL_START + 1); /* cited */
  (void)receive_byte();
}
