/* Gives the DMA channel the SRAM's PCI address instead of its local bus address. */
#include <rc1000/regs/pci.h>

#include "mistake.h"

static void drive(bool fixed) {
  uint32_t bar = 0;
  check(rc1000_config_read(card, RC1000_PCI_BAR2, 4, &bar));
  take_banks(1);
  describe_block(DMA_FAST, page_address, fixed ? RC1000_CARD_LOCAL_SRAM : bar, 64, 0);
  start_dma(); /* cited */
  await_dma();
}
