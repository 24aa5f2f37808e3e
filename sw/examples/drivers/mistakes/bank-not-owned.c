/* Asks for a bank, and uses it without waiting for the grant. */
#define SETTINGS "sram.grant_latency=1us"
#include "mistake.h"

static void drive(bool fixed) {
  check(rc1000_write32(board, RC1000_BOARD_BANK_REQUEST, 1));
  if (fixed) await_board(RC1000_BOARD_BANK_STATUS, 1, 1);
  check(rc1000_write32(sram, 0, 1)); /* cited */
  flush_writes();
}
