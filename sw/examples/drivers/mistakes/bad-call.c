/* Uses a BAR after unmapping it, and ignores the returned status. */
#include "mistake.h"

static void drive(bool fixed) {
  rc1000_bar* registers = NULL;
  check(rc1000_map_bar(card, RC1000_CARD_BAR_PLX, &registers));
  if (!fixed) check(rc1000_unmap_bar(registers));
  rc1000_write32(registers, PLX9080_MBOX0, 1); /* cited */
  if (fixed) check(rc1000_unmap_bar(registers));
}
