/* Uses a word index as an offset, although offsets are in bytes. */
#include "mistake.h"

static void drive(bool fixed) {
  take_banks(1);
  for (uint32_t i = 0; i < 4; ++i) {
    check(rc1000_write32(sram, fixed ? 4 * i : i, 0)); /* cited */
  }
}
