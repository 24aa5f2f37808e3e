/* Uploads one page, and downloads the one after it. */
#include "mistake.h"

static void drive(bool fixed) {
  fill_bank_0();
  describe_block(DMA_FAST, page_address, fixed ? 0 : RC1000_PAGE_BYTES, 64, PLX9080_DMADPR_TO_PCI);
  start_dma(); /* cited */
  await_dma();
}
