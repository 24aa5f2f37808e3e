/* Prints the wall-clock microseconds of a register read, and of a write, as a driver makes them:
 * from main(), with a design loaded and the checker on. */
#define _POSIX_C_SOURCE 199309L /* NOLINT(bugprone-reserved-identifier) */
#include <time.h>

#include "sw/examples/drivers/steps.h"

enum { ACCESSES = 200000 };

static double microseconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e6 * (double)time.tv_sec + 1e-3 * (double)time.tv_nsec;
}

int main(void) {
  open_card(NULL);
  check(rc1000_load_design(card, NULL));

  uint32_t value = 0;
  const double start = microseconds();
  for (uint32_t i = 0; i < ACCESSES; ++i)
    check(rc1000_read32(board, RC1000_BOARD_FPGA_STATE, &value));
  const double between = microseconds();
  for (uint32_t i = 0; i < ACCESSES; ++i) check(rc1000_write32(plx, PLX9080_MBOX2, i));
  flush_writes();
  printf("%.3f %.3f\n", (between - start) / ACCESSES, (microseconds() - between) / ACCESSES);
  return close_card();
}
