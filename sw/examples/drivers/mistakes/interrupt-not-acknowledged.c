/* Waits for a second transfer, and is woken by the interrupt of the first. */
#include "mistake.h"

static void drive(bool fixed) {
  take_banks(1);
  enable_interrupts(PLX9080_INTCSR_DMA0_ENABLE);
  for (int transfer = 0; transfer < 2; ++transfer) {
    describe_block(DMA_FAST | DMA_INTERRUPTS, page_address, 0, RC1000_PAGE_BYTES, 0);
    start_dma();
    check(rc1000_irq_wait(card, RC1000_MS)); /* cited */
    if (fixed) acknowledge_dma();
    flush_writes();
  }
}
