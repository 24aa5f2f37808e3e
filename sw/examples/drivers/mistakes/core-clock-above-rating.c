/* Runs a design that is rated for 71.8 MHz at 100. No one line is to blame. */
#include "mistake.h"

static void drive(bool mended) {
  check(rc1000_write32(board, RC1000_BOARD_VCLK, mended ? 70000000 : 100000000));
  encrypt_a_block();
}
