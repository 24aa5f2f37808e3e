/* Returns from its interrupt handler before the posted acknowledgement has reached the card. */
#include "mistake.h"

static void on_interrupt(void* fixed) {
  acknowledge_dma(); /* cited */
  if (*(bool*)fixed) flush_writes();
}

static void drive(bool fixed) {
  take_banks(1);
  enable_interrupts(PLX9080_INTCSR_DMA0_ENABLE);
  check(rc1000_irq_request(card, on_interrupt, &fixed));
  describe_block(DMA_FAST | DMA_INTERRUPTS, page_address, 0, 64, 0);
  start_dma();
  check(rc1000_delay(node, 100 * RC1000_US));
  check(rc1000_irq_free(card));
}
