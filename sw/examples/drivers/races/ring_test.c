/* Usage: ring_test [BUG]
 *
 * Two threads send buffers to the SRAM and back through the ring, and compare them. Meanwhile
 * main() switches the FPGA's interrupt. `ring_test list` prints the names of the bugs. */
#include "ring.h"

#include <stdio.h>
#include <string.h>

enum { WORKERS = 2, MAX_BYTES = 9000, WRONG_DATA = 1 };

static const char* const bug_names[RING_BUGS] = {
    "none",          "doorbell-first",   "no-barrier",   "lost-wakeup",
    "unlocked-mask", "read-before-sync", "whole-pages",  "late-acknowledge",
    "stale-flag",    "unlocked-head",    "early-signal", "grant-by-delay",
    "early-teardown"};
static const size_t sizes[] = {64, MAX_BYTES, 256, 4096, 16, 1000};

static ring the_ring;
static int exit_status;

static void report(rc1000_status status) {
  if (status == RC1000_OK || exit_status != 0) return;
  fprintf(stderr, "failed: %s\n", rc1000_error());
  exit_status = RC1000_EXIT_FAULT_REPORTED;
}

static rc1000_status copy_and_compare(uint32_t sram_address, size_t bytes, unsigned first_byte) {
  unsigned char sent[MAX_BYTES];
  unsigned char received[MAX_BYTES] = {0};
  for (size_t i = 0; i < bytes; ++i) sent[i] = (unsigned char)(first_byte + i % 251);

  ring_request upload;
  ring_request download;
  rc1000_status status = ring_submit(&the_ring, &upload, sent, sram_address, bytes, false);
  if (status != RC1000_OK) return status;
  const rc1000_status submitted =
      ring_submit(&the_ring, &download, received, sram_address, bytes, true);
  status = ring_wait(&the_ring, &upload);
  ring_release(&upload);
  if (submitted != RC1000_OK) return submitted;

  const rc1000_status downloaded = ring_wait(&the_ring, &download);
  if (the_ring.bug != READ_BEFORE_SYNC) ring_release(&download);
  const bool is_equal = memcmp(sent, received, bytes) == 0;
  if (the_ring.bug == READ_BEFORE_SYNC) ring_release(&download);
  if (status != RC1000_OK || downloaded != RC1000_OK)
    return status != RC1000_OK ? status : downloaded;
  if (!is_equal) {
    fprintf(stderr, "wrong data in a buffer of %zu bytes\n", bytes);
    exit_status = WRONG_DATA;
  }
  return RC1000_OK;
}

static void work(void* context) {
  const unsigned worker = *(const unsigned*)context;
  const unsigned rounds = sizeof sizes / sizeof *sizes;
  for (unsigned round = 0; round < rounds && exit_status == 0; ++round) {
    report(rc1000_delay(the_ring.node, worker * (40 + 30 * round) * RC1000_US));
    report(copy_and_compare(worker << 16, sizes[round], 1 + 16 * round + worker));
  }
}

static void run_workers(void) {
  static unsigned numbers[WORKERS] = {0, 1};
  rc1000_thread* threads[WORKERS] = {NULL};
  for (unsigned i = 0; i < WORKERS; ++i)
    report(rc1000_thread_start(the_ring.node, work, &numbers[i], &threads[i]));
  for (unsigned i = 0; i < 8; ++i) {
    report(rc1000_delay(the_ring.node, 170 * RC1000_US));
    report(ring_set_fpga_interrupt(&the_ring, i % 2 == 0));
  }
  for (unsigned i = 0; i < WORKERS; ++i) report(rc1000_thread_join(threads[i]));
}

static rc1000_status send_trailer(void) {
  char trailer[] = "end";
  ring_request request;
  rc1000_status status = ring_submit(&the_ring, &request, trailer, 0, sizeof trailer, false);
  if (status != RC1000_OK) return status;
  status = ring_wait(&the_ring, &request);
  ring_release(&request);
  return status;
}

int main(int argc, char** argv) {
  unsigned bug = NO_BUG;
  while (argc > 1 && bug < RING_BUGS && strcmp(argv[1], bug_names[bug]) != 0) ++bug;
  if (bug == RING_BUGS) {
    for (unsigned i = NO_BUG + 1; i < RING_BUGS; ++i) puts(bug_names[i]);
    return strcmp(argv[1], "list") == 0 ? 0 : 2;
  }

  rc1000_machine* machine = NULL;
  rc1000_node* node = NULL;
  if (rc1000_open(NULL, &machine) != RC1000_OK || rc1000_get_node(machine, 0, &node) != RC1000_OK) {
    fprintf(stderr, "failed: %s\n", rc1000_error());
    return 2;
  }
  report(ring_open(&the_ring, node, (ring_bug)bug));
  if (exit_status == 0) run_workers();
  if (exit_status == 0) report(send_trailer());
  ring_close(&the_ring);
  report(rc1000_close(machine));
  return exit_status;
}
