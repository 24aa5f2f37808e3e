/* Writes to an offset for which devices/incomplete.cpp sets no response status. */
#define SETTINGS "pci.devices=incomplete.so"
#include "mistake.h"

static void drive(bool fixed) {
  rc1000_device* device = NULL;
  rc1000_bar* bar = NULL;
  check(rc1000_find_device(node, 0x1234, 0x0BAD, 0, &device));
  check(rc1000_set_decode(device, 1));
  check(rc1000_map_bar(device, 0, &bar));
  check(rc1000_write32(bar, fixed ? 0 : 4, 1)); /* cited */
  check(rc1000_delay(node, RC1000_MS));
  check(rc1000_unmap_bar(bar));
}
