/* Measures the core clock with timer.v, through the board library. */
#include <rc1000/board.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 0x0, STATUS = 0x4, EXPIRED = 1, CYCLES = 700000 };

static void check(rc1000_status status) {
  if (status == RC1000_OK) return;
  fprintf(stderr, "timer_host: %s\n", rc1000_error());
  exit(1);
}

int main(void) {
  rc1000_machine* machine = NULL;
  rc1000_node* node = NULL;
  rc1000_board* board = NULL;
  check(rc1000_open(NULL, &machine));
  check(rc1000_get_node(machine, 0, &node));
  check(rc1000_board_open(node, 0, &board));
  check(rc1000_board_load(board, "timer.so"));

  const rc1000_time start = rc1000_now(node);
  check(rc1000_board_write32(board, COUNT, CYCLES));
  check(rc1000_board_wait_irq(board, 10 * RC1000_S));
  printf("%.1f MHz\n", CYCLES / ((double)(rc1000_now(node) - start) / RC1000_US));
  check(rc1000_board_write32(board, STATUS, EXPIRED));

  check(rc1000_board_close(board));
  check(rc1000_close(machine));
  return 0;
}
