/* The driver of docs/stress.md. It uploads two blocks at once, on both DMA channels. It has one
 * bug, which no ordinary run shows. */
#include "../steps.h"

enum { BYTES = 4096, ALL_BYTES = 65536, MARK = 0x600D };
enum { CHANNEL_STRIDE = PLX9080_DMAMODE1 - PLX9080_DMAMODE0 };

static rc1000_lock* lock;
static rc1000_completion* done;

static void change_mask(uint32_t set, uint32_t clear) {
  uint32_t intcsr = 0;
  check(rc1000_read32(plx, PLX9080_INTCSR, &intcsr));
  check(rc1000_write32(plx, PLX9080_INTCSR, (intcsr | set) & ~clear));
}

static void change_mask_with_lock(uint32_t set, uint32_t clear) {
  check(rc1000_lock_acquire(lock));
  change_mask(set, clear);
  check(rc1000_lock_release(lock));
}

/* Masks the interrupt of each channel that has finished, and wakes main(). */
static void on_interrupt(void* unused) {
  (void)unused;
  uint32_t intcsr = 0;
  check(rc1000_read32(plx, PLX9080_INTCSR, &intcsr));
  for (unsigned channel = 0; channel < 2; ++channel) {
    const uint32_t enable = PLX9080_INTCSR_DMA0_ENABLE << channel;
    if ((intcsr & PLX9080_INTCSR_DMA0 << channel) == 0 || (intcsr & enable) == 0) continue;
    change_mask_with_lock(0, enable);
    flush_writes();
    check(rc1000_completion_signal(done));
  }
}

static void upload(unsigned channel, uint64_t address, uint32_t bytes) {
  change_mask(PLX9080_INTCSR_DMA0_ENABLE << channel, 0); /* enables its interrupt */
  const unsigned base = channel * CHANNEL_STRIDE;
  check(rc1000_write32(plx, base + PLX9080_DMAMODE0, DMA_FAST | DMA_INTERRUPTS));
  check(rc1000_write32(plx, base + PLX9080_DMAPADR0, (uint32_t)address));
  check(rc1000_write32(plx, base + PLX9080_DMALADR0, channel * BYTES));
  check(rc1000_write32(plx, base + PLX9080_DMASIZ0, bytes));
  check(
      rc1000_write8(plx, PLX9080_DMACSR0 + channel, PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START));
}

int main(void) {
  open_card(NULL);
  void* memory = NULL;
  uint64_t address = 0;
  check(rc1000_dma_alloc(card, ALL_BYTES, &memory, &address));
  ((uint32_t*)memory)[ALL_BYTES / 4 - 1] = MARK;
  check(rc1000_lock_create(node, &lock));
  check(rc1000_completion_create(node, &done));
  take_banks(1);
  enable_interrupts(0);
  check(rc1000_irq_request(card, on_interrupt, NULL));

  upload(0, address, BYTES);
  upload(1, address + BYTES, ALL_BYTES - BYTES);
  for (unsigned channel = 0; channel < 2; ++channel) check(rc1000_completion_wait(done, RC1000_S));
  uint32_t last_word = 0;
  check(rc1000_peek_sram(card, ALL_BYTES - 4, &last_word, sizeof last_word));
  if (last_word != MARK) check(rc1000_fail(RC1000_E_DEVICE, "the second block has not arrived"));
  puts("Both blocks are in the SRAM");

  check(rc1000_dma_free(card, memory));
  check(rc1000_irq_free(card));
  check(rc1000_completion_destroy(done));
  check(rc1000_lock_destroy(lock));
  return close_card();
}
