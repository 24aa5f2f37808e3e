/* Reads an offset for which faulty_slave.v gives two responses. */
#include "mistake.h"

static void drive(bool fixed) {
  uint32_t value = 0;
  check(rc1000_load_design(card, "./faulty_slave.so"));
  check(rc1000_read32(board, RC1000_CARD_WINDOW + (fixed ? 0 : 12), &value)); /* cited */
  check(rc1000_delay(node, RC1000_US));
}
