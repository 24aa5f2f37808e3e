/* Sets the "descriptor is in host memory" flag in DMADPR, but not in the chain's links. */
#include "mistake.h"

static void drive(bool fixed) {
  plx9080_descriptor* chain = (plx9080_descriptor*)page;
  const uint32_t first = (uint32_t)page_address;
  const uint32_t second = (first + sizeof *chain) | (fixed ? PLX9080_DMADPR_IN_PCI : 0);
  chain[0] = (plx9080_descriptor){first + 1024, 0, 64, second};
  chain[1] = (plx9080_descriptor){first + 2048, 64, 64, PLX9080_DMADPR_LAST};

  take_banks(1);
  check(rc1000_write32(plx, PLX9080_DMAMODE0, DMA_FAST | PLX9080_DMAMODE_CHAIN));
  check(rc1000_write32(plx, PLX9080_DMADPR0, first | PLX9080_DMADPR_IN_PCI));
  start_dma(); /* cited */
  await_dma();
}
