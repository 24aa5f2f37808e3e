/* Gives a design ten seconds to answer a question that it was never asked. */
#include "mistake.h"

static void drive(bool mended) {
  check(rc1000_load_design(card, NULL));
  if (mended) send_byte(RC1000_SHELL_IDENTIFY);
  const rc1000_time deadline = rc1000_now(node) + 10 * RC1000_S;
  uint32_t status = 0;
  while ((status & RC1000_BOARD_STATUS_VALID) == 0 && rc1000_now(node) < deadline) {
    check(rc1000_read32(board, RC1000_BOARD_STATUS, &status)); /* cited */
  }
}
