/* Prints the CRC-32 of standard input, which the device of crc32.cpp computes. */
#include <rc1000/host.h>
#include <stdio.h>
#include <stdlib.h>

#include "crc32_regs.h"

static void check(rc1000_status status) {
  if (status == RC1000_OK) return;
  fprintf(stderr, "failed: %s\n", rc1000_error());
  exit(1);
}

/* Starts the device's DMA on one segment, and waits for its interrupt. */
static void add_segment(rc1000_device* device, rc1000_bar* bar, const rc1000_dma_segment* segment) {
  check(rc1000_write32(bar, CRC32_SOURCE, segment->bus_address));
  check(rc1000_write32(bar, CRC32_LENGTH, segment->bytes));
  check(rc1000_write32(bar, CRC32_CONTROL, CRC32_CONTROL_START));
  uint32_t status = 0;
  while ((status & CRC32_STATUS_DONE) == 0) { /* another device may share the line */
    check(rc1000_irq_wait(device, RC1000_MS));
    check(rc1000_read32(bar, CRC32_STATUS, &status));
  }
  if ((status & CRC32_STATUS_ERROR) != 0) check(rc1000_fail(RC1000_E_BUS, "the DMA was aborted"));
  check(rc1000_write32(bar, CRC32_STATUS, CRC32_STATUS_DONE));
  check(rc1000_read32(bar, CRC32_STATUS, &status)); /* flushes the posted write */
}

int main(void) {
  rc1000_machine* machine = NULL;
  rc1000_node* node = NULL;
  rc1000_device* device = NULL;
  rc1000_bar* bar = NULL;
  check(rc1000_open("pci.devices=crc32.so", &machine));
  check(rc1000_get_node(machine, 0, &node));
  check(rc1000_find_device(node, 0x1234, 0xC032, 0, &device));
  check(rc1000_set_decode(device, 1));
  check(rc1000_set_master(device, 1));
  check(rc1000_map_bar(device, 0, &bar));

  static unsigned char buffer[1 << 16];
  for (size_t bytes = 0; (bytes = fread(buffer, 1, sizeof buffer, stdin)) > 0;) {
    rc1000_mapping* mapping = NULL;
    const rc1000_dma_segment* segments = NULL;
    size_t count = 0;
    check(rc1000_dma_map(device, buffer, bytes, RC1000_DMA_TO_DEVICE, &mapping));
    check(rc1000_dma_segments(mapping, &segments, &count));
    for (size_t i = 0; i < count; ++i) add_segment(device, bar, &segments[i]);
    check(rc1000_dma_unmap(mapping));
    if (bytes < sizeof buffer) break;
  }
  if (ferror(stdin)) check(rc1000_fail(RC1000_E_ARGUMENT, "standard input cannot be read"));

  uint32_t crc = 0;
  check(rc1000_read32(bar, CRC32_CRC, &crc));
  printf("%08x, in %.1f us\n", crc, (double)rc1000_now(node) / RC1000_US);
  check(rc1000_unmap_bar(bar));
  check(rc1000_close(machine));
  return 0;
}
