/* Tries to acquire a bank by writing to the read-only status register. */
#include "mistake.h"

static void drive(bool fixed) {
  const unsigned offset = fixed ? RC1000_BOARD_BANK_REQUEST : RC1000_BOARD_BANK_STATUS;
  check(rc1000_write32(board, offset, 1)); /* cited */
}
