/* Waits for a DMA interrupt without setting one of the four bits that enable it. */
#include "mistake.h"

static void drive(bool fixed) {
  take_banks(1);
  enable_interrupts(fixed ? PLX9080_INTCSR_DMA0_ENABLE : 0);
  describe_block(DMA_FAST | DMA_INTERRUPTS, page_address, 0, 64, 0);
  start_dma();
  check(rc1000_irq_wait(card, RC1000_FOREVER)); /* cited */
  acknowledge_dma();
}
