/* Unmaps a buffer while the DMA is still reading it. */
#include "mistake.h"

static void drive(bool fixed) {
  static char buffer[RC1000_PAGE_BYTES];
  rc1000_mapping* mapping = NULL;
  const rc1000_dma_segment first = map_page(buffer, RC1000_DMA_TO_DEVICE, &mapping);
  take_banks(1);
  describe_block(DMA_FAST, first.bus_address, 0, (uint32_t)first.bytes, 0);
  start_dma(); /* cited */
  if (fixed) await_dma();
  check(rc1000_dma_unmap(mapping));
  await_dma();
}
