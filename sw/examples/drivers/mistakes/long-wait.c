/* Polls for ten seconds for the reply to a command that it never sent. */
#include "mistake.h"

static void drive(bool fixed) {
  check(rc1000_load_design(card, NULL));
  if (fixed) send_byte(RC1000_SHELL_IDENTIFY);
  const rc1000_time deadline = rc1000_now(node) + 10 * RC1000_S;
  uint32_t status = 0;
  while ((status & RC1000_BOARD_STATUS_VALID) == 0 && rc1000_now(node) < deadline) {
    check(rc1000_read32(board, RC1000_BOARD_STATUS, &status)); /* cited */
  }
}
