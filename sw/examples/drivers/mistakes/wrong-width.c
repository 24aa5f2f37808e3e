/* Writes 32 bits to DMACSR0, which would also turn channel 1 off. */
#include "mistake.h"

static void drive(bool mended) {
  if (mended) check(rc1000_write8(plx, PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE));
  if (!mended) check(rc1000_write32(plx, PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE)); /* cited */
}
