/* Asks for all 8 MiB in one block. The count has 23 bits, so it would be zero. */
#include "mistake.h"

static void drive(bool fixed) {
  const uint32_t bytes = (fixed ? 2 : 4) * RC1000_CARD_BANK_BYTES;
  check(rc1000_write32(plx, PLX9080_DMASIZ0, bytes)); /* cited */
}
