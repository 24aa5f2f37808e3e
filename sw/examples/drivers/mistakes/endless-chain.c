/* Links the descriptors in a ring, and marks none as the last. */
#include "mistake.h"

static void drive(bool fixed) {
  plx9080_descriptor* chain = (plx9080_descriptor*)page;
  const uint32_t first = (uint32_t)page_address;
  for (uint32_t i = 0; i < 3; ++i) {
    const uint32_t next = first + (i + 1) % 3 * sizeof *chain;
    chain[i] = (plx9080_descriptor){first + 1024, 64 * i, 64, next | PLX9080_DMADPR_IN_PCI};
  }
  if (fixed) chain[2].next |= PLX9080_DMADPR_LAST;

  take_banks(1);
  check(rc1000_write32(plx, PLX9080_DMAMODE0, DMA_FAST | PLX9080_DMAMODE_CHAIN));
  check(rc1000_write32(plx, PLX9080_DMADPR0, first | PLX9080_DMADPR_IN_PCI));
  start_dma(); /* cited */
  await_dma();
}
