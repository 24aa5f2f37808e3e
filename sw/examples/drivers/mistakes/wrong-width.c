/* Writes a clock's rate with 16 bits, and so sets only half of it. */
#include "mistake.h"

static void drive(bool fixed) {
  const uint32_t rate = 50000000;
  if (fixed) check(rc1000_write32(board, RC1000_BOARD_VCLK, rate));
  if (!fixed) check(rc1000_write16(board, RC1000_BOARD_VCLK, rate)); /* cited */
}
