/* Assumes that a mapped buffer is contiguous in bus addresses. */
#include "mistake.h"

static void drive(bool fixed) {
  static char buffer[2 * RC1000_PAGE_BYTES];
  rc1000_mapping* mapping = NULL;
  const rc1000_dma_segment* segments = NULL;
  size_t count = 0;
  check(rc1000_dma_map(card, buffer, sizeof buffer, RC1000_DMA_TO_DEVICE, &mapping));
  check(rc1000_dma_segments(mapping, &segments, &count));

  take_banks(1);
  const size_t bytes = fixed ? segments[0].bytes : sizeof buffer;
  describe_block(DMA_FAST, segments[0].bus_address, 0, (uint32_t)bytes, 0);
  start_dma(); /* cited */
  await_dma();
  check(rc1000_dma_unmap(mapping));
}
