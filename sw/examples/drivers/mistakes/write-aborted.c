/* Moves the SRAM's window, and clears its enable bit in passing. */
#include "mistake.h"

static void drive(bool mended) {
  take_banks(2);
  check(rc1000_write32(plx, PLX9080_LAS0BA,
                       RC1000_CARD_BANK_BYTES | (mended ? PLX9080_LASBA_ENABLE : 0)));
  check(rc1000_write32(sram, 0, 1)); /* cited */
  flush_writes();
}
