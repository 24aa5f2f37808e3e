/* Waits for a millisecond inside the interrupt handler. */
#include "mistake.h"

static rc1000_completion* done;

static void on_interrupt(void* fixed) {
  acknowledge_dma();
  flush_writes();
  if (!*(bool*)fixed) check(rc1000_delay(node, RC1000_MS)); /* cited */
  check(rc1000_completion_signal(done));
}

static void drive(bool fixed) {
  check(rc1000_completion_create(node, &done));
  check(rc1000_irq_request(card, on_interrupt, &fixed));
  take_banks(1);
  enable_interrupts(PLX9080_INTCSR_DMA0_ENABLE);
  describe_block(DMA_FAST | DMA_INTERRUPTS, page_address, 0, RC1000_PAGE_BYTES, 0);
  start_dma();
  check(rc1000_completion_wait(done, RC1000_S));
  if (fixed) check(rc1000_delay(node, RC1000_MS));
  check(rc1000_irq_free(card));
  check(rc1000_completion_destroy(done));
}
