/* Doubles the memory clock, and still gives an access one cycle. No one line is to blame. */
#include "mistake.h"

static void drive(bool mended) {
  check(rc1000_write32(board, RC1000_BOARD_MCLK, mended ? 33000000 : 66000000));
  encrypt_a_block();
}
