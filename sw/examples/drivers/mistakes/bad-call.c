/* Uses a BAR that it has unmapped, and does not look at the status. */
#include "mistake.h"

static void drive(bool mended) {
  rc1000_bar* registers = NULL;
  check(rc1000_map_bar(card, RC1000_CARD_BAR_PLX, &registers));
  if (!mended) check(rc1000_unmap_bar(registers));
  rc1000_write32(registers, PLX9080_MBOX0, 1); /* cited */
  if (mended) check(rc1000_unmap_bar(registers));
}
