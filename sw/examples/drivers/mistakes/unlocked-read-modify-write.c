/* Sets a bit of INTCSR without the lock that the handler holds when it masks its interrupt. */
#include "mistake.h"

static rc1000_lock* lock;

static void on_interrupt(void* unused) {
  (void)unused;
  uint32_t intcsr = 0;
  check(rc1000_lock_acquire(lock));
  check(rc1000_read32(plx, PLX9080_INTCSR, &intcsr));
  check(rc1000_write32(plx, PLX9080_INTCSR, intcsr & ~PLX9080_INTCSR_DMA0_ENABLE));
  check(rc1000_lock_release(lock));
  flush_writes();
}

static void drive(bool fixed) {
  check(rc1000_lock_create(node, &lock));
  check(rc1000_irq_request(card, on_interrupt, NULL));
  take_banks(1);
  enable_interrupts(PLX9080_INTCSR_DMA0_ENABLE);
  describe_block(DMA_FAST | DMA_INTERRUPTS, page_address, 0, RC1000_PAGE_BYTES, 0);
  start_dma();

  uint32_t intcsr = 0;
  if (fixed) check(rc1000_lock_acquire(lock));
  check(rc1000_read32(plx, PLX9080_INTCSR, &intcsr));
  check(rc1000_write32(plx, PLX9080_INTCSR, intcsr | PLX9080_INTCSR_DMA1_ENABLE)); /* cited */
  if (fixed) check(rc1000_lock_release(lock));

  while (intcsr & PLX9080_INTCSR_DMA0_ENABLE) check(rc1000_read32(plx, PLX9080_INTCSR, &intcsr));
  check(rc1000_irq_free(card));
  check(rc1000_lock_destroy(lock));
}
