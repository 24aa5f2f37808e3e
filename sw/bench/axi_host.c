/* Usage: bench_axi_host DESIGN BYTES
 *
 * Copies BYTES from bank 0 to bank 1 with axi_copy.v. Prints the wall-clock seconds of the copy,
 * its core clocks, and the wall-clock seconds of an idle minute afterwards. */
#include <rc1000/board.h>
#include <rc1000/card.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BURST_BYTES = 64 };

static void check(rc1000_status status) {
  if (status == RC1000_OK) return;
  fprintf(stderr, "%s\n", rc1000_error());
  exit(1);
}

static double wall_seconds(void) {
  struct timespec time;
  timespec_get(&time, TIME_UTC);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char** argv) {
  static uint32_t data[RC1000_CARD_BANK_BYTES / 4];
  static uint32_t copy[RC1000_CARD_BANK_BYTES / 4];
  const size_t bytes = argc == 3 ? strtoul(argv[2], NULL, 10) : 0;
  if (bytes == 0 || bytes > sizeof data) return 2;
  for (uint32_t i = 0; i < bytes / 4; ++i) data[i] = i + 1;

  rc1000_machine* machine = NULL;
  rc1000_node* node = NULL;
  rc1000_board* board = NULL;
  uint64_t core_hz = 0;
  const uint32_t target = RC1000_CARD_BANK_BYTES;
  const uint32_t bursts = (uint32_t)(bytes / BURST_BYTES);
  check(rc1000_open(NULL, &machine));
  check(rc1000_get_node(machine, 0, &node));
  check(rc1000_setting(node, "fpga.core_clock", &core_hz));
  check(rc1000_board_open(node, 0, &board));
  check(rc1000_board_load(board, argv[1]));
  check(rc1000_board_upload(board, 0, data, bytes));
  check(rc1000_board_set_port(board, "target", &target, sizeof target));
  check(rc1000_board_set_port(board, "bursts", &bursts, sizeof bursts));

  const double start = wall_seconds();
  const rc1000_time simulated_start = rc1000_now(node);
  check(rc1000_board_pulse_port(board, "start"));
  check(rc1000_board_wait_irq(board, RC1000_S));
  const double end = wall_seconds();
  const double cycles = (double)(rc1000_now(node) - simulated_start) / RC1000_S * (double)core_hz;
  check(rc1000_delay(node, 60 * RC1000_S));
  printf("%.6f %.0f %.6f\n", end - start, cycles, wall_seconds() - end);

  check(rc1000_board_download(board, target, copy, bytes));
  check(rc1000_board_close(board));
  check(rc1000_close(machine));
  return memcmp(data, copy, bytes) != 0;
}
