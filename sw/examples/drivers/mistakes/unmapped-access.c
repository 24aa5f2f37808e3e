/* Uses the board registers' local address as an offset into their BAR. */
#include "mistake.h"

static void drive(bool fixed) {
  uint32_t id = 0;
  const uint32_t base = fixed ? 0 : RC1000_CARD_LOCAL_BOARD;
  check(rc1000_read32(board, base + RC1000_BOARD_ID, &id)); /* cited */
}
