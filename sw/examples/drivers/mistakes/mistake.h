/* Shared code of the faulty drivers. Each driver breaks the rule that it is named after, at the
 * line marked "cited". With any command-line argument, it runs the fixed version instead. */
#ifndef MISTAKE_H
#define MISTAKE_H

#include <stdbool.h>

#include "../steps.h"

/* NOLINTBEGIN(modernize-use-nullptr): this is C, though one driver is C++ */

/* A driver that needs non-default settings defines SETTINGS before it includes this file. */
#ifndef SETTINGS
#define SETTINGS NULL
#endif

static void drive(bool fixed);

/* A page of coherent memory, and its bus address. */
static void* page;
static uint64_t page_address;

/* Maps a page, and returns its first segment. In an ordinary run, that is the whole page. */
#define map_page(...) map_page_at(RC1000_HERE, __VA_ARGS__)
static inline rc1000_dma_segment map_page_at(RC1000_SITE, void* buffer,
                                             rc1000_dma_direction direction,
                                             rc1000_mapping** mapping) {
  const rc1000_dma_segment* segments = NULL;
  size_t count = 0;
  check(rc1000_dma_map_at(file, line, card, buffer, RC1000_PAGE_BYTES, direction, mapping));
  check(rc1000_dma_segments(*mapping, &segments, &count));
  return segments[0];
}

/* Takes bank 0, and fills its first page. */
static inline void fill_bank_0(void) {
  take_banks(1);
  describe_block(DMA_FAST, page_address, 0, RC1000_PAGE_BYTES, 0);
  start_dma();
  await_dma();
}

/* Loads the design, and has lane 0 encrypt a block. */
static inline void encrypt_a_block(void) {
  check(rc1000_load_design(card, NULL));
  fill_bank_0();
  release_banks(1);
  load_key();
  arm_lane_0(1);
  send_byte(RC1000_SHELL_START + 1);
  (void)receive_byte();
}

int main(int argc, char** argv) { /* NOLINT(misc-definitions-in-headers): one file a program */
  (void)argv;
  open_card(SETTINGS);
  check(rc1000_dma_alloc(card, RC1000_PAGE_BYTES, &page, &page_address));
  drive(argc > 1);
  check(rc1000_dma_free(card, page));
  return close_card();
}

/* NOLINTEND(modernize-use-nullptr) */

#endif
