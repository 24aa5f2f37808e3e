/* Starts a DMA on a card that may not use the bus. */
#include "mistake.h"

static void drive(bool mended) {
  check(rc1000_set_master(card, mended));
  take_banks(1);
  describe_block(DMA_FAST, page_address, 0, 64, 0);
  start_dma(); /* cited */
  await_dma();
}
