/* Tries to take a bank by writing to the register that shows who has it. */
#include "mistake.h"

static void drive(bool mended) {
  const unsigned offset = mended ? RC1000_BOARD_BANK_REQUEST : RC1000_BOARD_BANK_STATUS;
  check(rc1000_write32(board, offset, 1)); /* cited */
}
