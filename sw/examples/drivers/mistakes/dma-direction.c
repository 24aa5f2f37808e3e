/* Makes the card write to a buffer that was mapped with RC1000_DMA_TO_DEVICE. */
#include "mistake.h"

static void drive(bool fixed) {
  static char buffer[RC1000_PAGE_BYTES];
  rc1000_mapping* mapping = NULL;
  fill_bank_0();
  const rc1000_dma_segment first =
      map_page(buffer, fixed ? RC1000_DMA_FROM_DEVICE : RC1000_DMA_TO_DEVICE, &mapping);
  describe_block(DMA_FAST, first.bus_address, 0, (uint32_t)first.bytes, PLX9080_DMADPR_TO_PCI);
  start_dma(); /* cited */
  await_dma();
  check(rc1000_dma_unmap(mapping));
}
