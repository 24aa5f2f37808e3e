/* Starts a DMA while the card's bus mastering is disabled. */
#include "mistake.h"

static void drive(bool fixed) {
  check(rc1000_set_master(card, fixed));
  take_banks(1);
  describe_block(DMA_FAST, page_address, 0, 64, 0);
  start_dma(); /* cited */
  await_dma();
}
