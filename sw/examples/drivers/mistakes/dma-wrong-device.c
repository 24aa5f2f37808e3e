/* Uploads a buffer that was mapped for the second card. */
#define SETTINGS "pci.cards=2"
#include "mistake.h"

static void drive(bool fixed) {
  static char buffer[RC1000_PAGE_BYTES];
  rc1000_device* second = NULL;
  rc1000_mapping* mapping = NULL;
  const rc1000_dma_segment* segments = NULL;
  size_t count = 0;
  check(rc1000_find_device(node, RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID, 1, &second));
  check(
      rc1000_dma_map(fixed ? card : second, buffer, sizeof buffer, RC1000_DMA_TO_DEVICE, &mapping));
  check(rc1000_dma_segments(mapping, &segments, &count));
  take_banks(1);
  describe_block(DMA_FAST, segments[0].bus_address, 0, (uint32_t)segments[0].bytes, 0);
  start_dma(); /* cited */
  await_dma();
  check(rc1000_dma_unmap(mapping));
}
