/* Moves the SRAM's address window, and accidentally clears the window's enable bit. */
#include "mistake.h"

static void drive(bool fixed) {
  take_banks(2);
  check(rc1000_write32(plx, PLX9080_LAS0BA,
                       RC1000_CARD_BANK_BYTES | (fixed ? PLX9080_LASBA_ENABLE : 0)));
  check(rc1000_write32(sram, 0, 1)); /* cited */
  flush_writes();
}
