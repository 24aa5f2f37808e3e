/* Runs a design that is rated for 71.8 MHz at 100 MHz. The diagnostic cites no line. */
#include "mistake.h"

static void drive(bool fixed) {
  check(rc1000_write32(board, RC1000_BOARD_VCLK, fixed ? 70000000 : 100000000));
  encrypt_a_block();
}
