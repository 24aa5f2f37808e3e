/* Writes a clock's rate in megahertz, although the register is in hertz. */
#include "mistake.h"

static void drive(bool fixed) {
  check(rc1000_write32(board, RC1000_BOARD_VCLK, fixed ? 50000000 : 50)); /* cited */
}
