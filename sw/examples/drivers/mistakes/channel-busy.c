/* Sets up the next transfer before the previous transfer is done. */
#include "mistake.h"

static void drive(bool fixed) {
  take_banks(1);
  describe_block(DMA_FAST, page_address, 0, RC1000_PAGE_BYTES, 0);
  start_dma();
  if (fixed) await_dma();
  check(rc1000_write32(plx, PLX9080_DMALADR0, RC1000_PAGE_BYTES)); /* cited */
  await_dma();
}
