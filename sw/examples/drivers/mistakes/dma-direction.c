/* Makes the card write to a buffer that was mapped with RC1000_DMA_TO_DEVICE. */
#include "mistake.h"

static void drive(bool fixed) {
  static char buffer[RC1000_PAGE_BYTES];
  rc1000_mapping* mapping = NULL;
  fill_bank_0();
  const uint64_t address =
      map_page(buffer, fixed ? RC1000_DMA_FROM_DEVICE : RC1000_DMA_TO_DEVICE, &mapping);
  describe_block(DMA_FAST, address, 0, sizeof buffer, PLX9080_DMADPR_TO_PCI);
  start_dma(); /* cited */
  await_dma();
  check(rc1000_dma_unmap(mapping));
}
