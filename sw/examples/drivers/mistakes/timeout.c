/* Allows a transfer a tenth of the time that it takes. */
#include "mistake.h"

static void drive(bool fixed) {
  take_banks(1);
  enable_interrupts(PLX9080_INTCSR_DMA0_ENABLE);
  describe_block(DMA_FAST | DMA_INTERRUPTS, page_address, 0, RC1000_PAGE_BYTES, 0);
  start_dma();
  check(rc1000_irq_wait(card, (fixed ? 1000 : 6) * RC1000_US)); /* cited */
  acknowledge_dma();
}
