/* Sends a command's bytes back to back, which works only while the FPGA's clock is fast. */
#define SETTINGS "fpga.memory_clock=1MHz"
#include "mistake.h"

static void drive(bool fixed) {
  check(rc1000_load_design(card, NULL));
  send_byte(RC1000_SHELL_FIFO_DEPTH);
  if (fixed) await_board(RC1000_BOARD_FPGA_STATE, RC1000_BOARD_FPGA_STATE_CONTROL_FULL, 0);
  check(rc1000_write32(board, RC1000_BOARD_CONTROL, 8)); /* cited */
  flush_writes();
}
