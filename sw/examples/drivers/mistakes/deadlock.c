/* Waits for a DMA's interrupt, with one of its four gates shut. */
#include "mistake.h"

static void drive(bool mended) {
  take_banks(1);
  enable_interrupts(mended ? PLX9080_INTCSR_DMA0_ENABLE : 0);
  describe_block(DMA_FAST | DMA_INTERRUPTS, page_address, 0, 64, 0);
  start_dma();
  check(rc1000_irq_wait(card, RC1000_FOREVER)); /* cited */
  acknowledge_dma();
}
