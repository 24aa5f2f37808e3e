/* Waits with no timeout for a reply that never_idle.v never sends. No line is cited. */
#define SETTINGS "fpga.silence_limit=10ms"
#include "mistake.h"

static void drive(bool fixed) {
  check(rc1000_load_design(card, "./never_idle.so"));
  enable_interrupts(PLX9080_INTCSR_LOCAL_INPUT_ENABLE);
  check(rc1000_write32(board, RC1000_BOARD_IRQ_ENABLE, RC1000_BOARD_IRQ_STATUS_FULL));
  send_byte(fixed ? 1 : 2);
  check(rc1000_irq_wait(card, RC1000_FOREVER));
  (void)receive_byte();
}
