/* Gives a clock its rate in megahertz. */
#include "mistake.h"

static void drive(bool mended) {
  check(rc1000_write32(board, RC1000_BOARD_VCLK, mended ? 50000000 : 50)); /* cited */
}
