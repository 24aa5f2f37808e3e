/* Probes a BAR's size as firmware does, and does not restore the BAR's address. */
#include <rc1000/regs/pci.h>

#include "mistake.h"

static void drive(bool fixed) {
  const unsigned offset = RC1000_PCI_BAR0 + 4 * RC1000_CARD_BAR_BOARD;
  uint32_t address = 0;
  uint32_t value = 0;
  check(rc1000_config_read(card, offset, 4, &address));
  check(rc1000_config_write(card, offset, 4, UINT32_MAX));
  check(rc1000_config_read(card, offset, 4, &value));
  if (fixed) check(rc1000_config_write(card, offset, 4, address));
  check(rc1000_read32(board, RC1000_BOARD_ID, &value)); /* cited */
}
