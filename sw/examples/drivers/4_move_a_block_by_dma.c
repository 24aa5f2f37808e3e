/* Lesson 4: let the card fetch the data itself, and poll until it is done. */
#include <string.h>

#include "steps.h"

enum { BYTES = 64 * 1024 };

int main(void) {
  open_card(NULL); /* this also enables bus mastering */
  take_banks(1);

  /* Coherent memory is contiguous in bus addresses, so one block transfer covers it. */
  void* memory = NULL;
  uint64_t address = 0;
  check(rc1000_dma_alloc(card, BYTES, &memory, &address));
  memcpy((char*)memory + BYTES - 4, "last", 4); /* NOLINT(bugprone-not-null-terminated-result) */

  /* The card needs the bus address, never the pointer. DMACSR is one byte wide. */
  const rc1000_time start = rc1000_now(node);
  check(rc1000_write32(plx, PLX9080_DMAMODE0, PLX9080_DMAMODE_WIDTH | PLX9080_DMAMODE_BURST));
  check(rc1000_write32(plx, PLX9080_DMAPADR0, (uint32_t)address));
  check(rc1000_write32(plx, PLX9080_DMALADR0, RC1000_CARD_LOCAL_SRAM));
  check(rc1000_write32(plx, PLX9080_DMASIZ0, BYTES));
  check(rc1000_write32(plx, PLX9080_DMADPR0, 0)); /* towards the card */
  check(rc1000_write8(plx, PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START));

  unsigned polls = 0;
  for (uint32_t csr = 0; (csr & PLX9080_DMACSR_DONE) == 0; ++polls)
    check(rc1000_read8(plx, PLX9080_DMACSR0, &csr));
  printf("%.1f MB/s, with %u polls\n",
         (double)BYTES * RC1000_US / (double)(rc1000_now(node) - start), polls);

  uint32_t word = 0;
  check(rc1000_read32(sram, BYTES - 4, &word));
  printf("The SRAM has \"%.4s\"\n", (const char*)&word);

  check(rc1000_dma_free(card, memory));
  release_banks(1);
  return close_card();
}
