/* Lesson 5: sleep until the DMA interrupts, so that polling does not compete for the bus. */
#include "steps.h"

enum { BYTES = 64 * 1024 };

int main(void) {
  open_card(NULL);
  take_banks(1);
  void* memory = NULL;
  uint64_t address = 0;
  check(rc1000_dma_alloc(card, BYTES, &memory, &address));

  /* The interrupt needs four bits to be set: two in INTCSR, and two in DMAMODE. */
  check(
      rc1000_write32(plx, PLX9080_INTCSR, PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_DMA0_ENABLE));
  const rc1000_time start = rc1000_now(node);
  describe_block(DMA_FAST | PLX9080_DMAMODE_DONE_INTERRUPT | PLX9080_DMAMODE_INTERRUPT_TO_PCI,
                 address, RC1000_CARD_LOCAL_SRAM, BYTES, 0);
  start_dma();

  /* An interrupt line may be shared, so check that this card raised the interrupt. */
  uint32_t intcsr = 0;
  while ((intcsr & PLX9080_INTCSR_DMA0) == 0) {
    check(rc1000_irq_wait(card, 10 * RC1000_MS));
    check(rc1000_read32(plx, PLX9080_INTCSR, &intcsr));
  }
  printf("%.1f MB/s\n", (double)BYTES * RC1000_US / (double)(rc1000_now(node) - start));

  /* The interrupt is level-triggered. Acknowledge it, then read to flush the posted write. */
  check(
      rc1000_write8(plx, PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_CLEAR_INTERRUPT));
  check(rc1000_read32(plx, PLX9080_INTCSR, &intcsr));

  check(rc1000_dma_free(card, memory));
  release_banks(1);
  return close_card();
}
