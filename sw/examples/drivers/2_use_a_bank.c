/* Lesson 2: ask for an SRAM bank, and use it a word at a time. */
#include "steps.h"

enum { WORDS = 1024 };

static double megabytes_a_second(rc1000_time start) {
  return 4.0 * WORDS * RC1000_US / (double)(rc1000_now(node) - start);
}

int main(void) {
  open_card(NULL);

  /* Either the host or the FPGA owns a bank. Request the bank, and wait for the grant. */
  uint32_t status = 0;
  check(rc1000_write32(board, RC1000_BOARD_BANK_REQUEST, 1));
  while ((status & 1) == 0) check(rc1000_read32(board, RC1000_BOARD_BANK_STATUS, &status));

  /* A write is posted, so the CPU continues at once. A read waits for the card's response. */
  rc1000_time start = rc1000_now(node);
  for (uint32_t i = 0; i < WORDS; ++i) check(rc1000_write32(sram, 4 * i, i));
  printf("Writes: %.1f MB/s\n", megabytes_a_second(start));

  uint32_t sum = 0;
  start = rc1000_now(node);
  for (uint32_t i = 0, word = 0; i < WORDS; ++i, sum += word)
    check(rc1000_read32(sram, 4 * i, &word));
  printf("Reads: %.1f MB/s, with the sum %u\n", megabytes_a_second(start), sum);

  check(rc1000_write32(board, RC1000_BOARD_BANK_RELEASE, 1));
  return close_card();
}
