/* Closes the machine with a buffer still mapped. */
#include "mistake.h"

static void drive(bool fixed) {
  static char buffer[64];
  rc1000_mapping* mapping = NULL;
  check(rc1000_dma_map(card, buffer, sizeof buffer, RC1000_DMA_TO_DEVICE, &mapping)); /* cited */
  if (fixed) check(rc1000_dma_unmap(mapping));
}
