/* Writes a clock's rate with 16 bits, and so sets only half of it. */
#include "mistake.h"

static void drive(bool mended) {
  const uint32_t rate = 50000000;
  if (mended) check(rc1000_write32(board, RC1000_BOARD_VCLK, rate));
  if (!mended) check(rc1000_write16(board, RC1000_BOARD_VCLK, rate)); /* cited */
}
