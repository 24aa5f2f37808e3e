/* Doubles the memory clock, but keeps one cycle for an SRAM access. No line is cited. */
#include "mistake.h"

static void drive(bool fixed) {
  check(rc1000_write32(board, RC1000_BOARD_MCLK, fixed ? 33000000 : 66000000));
  encrypt_a_block();
}
