/* Reads a register while the card does not decode its BARs. */
#include "mistake.h"

static void drive(bool fixed) {
  uint32_t id = 0;
  check(rc1000_set_decode(card, fixed));
  check(rc1000_read32(board, RC1000_BOARD_ID, &id)); /* cited */
}
