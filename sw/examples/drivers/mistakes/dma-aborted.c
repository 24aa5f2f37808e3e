/* Makes the PLX 9080 abort after 256 retries, on a host whose memory needs more retries. */
#define SETTINGS "host.memory_latency=20us,pci.clock=66.667MHz"
#include "mistake.h"

static void drive(bool fixed) {
  enable_interrupts(fixed ? 0 : PLX9080_INTCSR_RETRY_ABORT_ENABLE);
  take_banks(1);
  describe_block(DMA_FAST, page_address, 0, 64, 0);
  start_dma(); /* cited */
  check(rc1000_delay(node, RC1000_MS));
}
