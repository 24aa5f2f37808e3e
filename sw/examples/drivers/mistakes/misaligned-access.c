/* Counts words where offsets count bytes. */
#include "mistake.h"

static void drive(bool mended) {
  take_banks(1);
  for (uint32_t i = 0; i < 4; ++i) {
    check(rc1000_write32(sram, mended ? 4 * i : i, 0)); /* cited */
  }
}
