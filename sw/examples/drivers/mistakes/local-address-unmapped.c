/* Gives the DMA channel the SRAM's address on the PCI bus, not on the card's own. */
#include <rc1000/regs/pci.h>

#include "mistake.h"

static void drive(bool mended) {
  uint32_t bar = 0;
  check(rc1000_config_read(card, RC1000_PCI_BAR2, 4, &bar));
  take_banks(1);
  describe_block(DMA_FAST, page_address, mended ? RC1000_CARD_LOCAL_SRAM : bar, 64, 0);
  start_dma(); /* cited */
  await_dma();
}
