/* Writes to a buffer after mapping it, and does not call rc1000_dma_sync_for_device(). */
#include "mistake.h"

static void drive(bool fixed) {
  static char buffer[RC1000_PAGE_BYTES];
  rc1000_mapping* mapping = NULL;
  const rc1000_dma_segment first = map_page(buffer, RC1000_DMA_TO_DEVICE, &mapping);
  take_banks(1);
  describe_block(DMA_FAST, first.bus_address, 0, (uint32_t)first.bytes, 0);
  buffer[1000] = 'x';
  if (fixed) check(rc1000_dma_sync_for_device(mapping));
  start_dma(); /* cited */
  await_dma();
  check(rc1000_dma_unmap(mapping));
}
