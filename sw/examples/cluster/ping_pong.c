/* Sends messages of growing size from node 0 to node 1 and back, and times them. */
#include <rc1000/host.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_BYTES (1U << 20)
#define TAG 0U

static void check(rc1000_status status) {
  if (status == RC1000_OK) return;
  fprintf(stderr, "failed: %s\n", rc1000_error());
  exit(1);
}

/* Node 1's program. An empty message ends it. */
static void echo(void* node) {
  static char buffer[MAX_BYTES];
  for (rc1000_message message;;) {
    check(rc1000_receive(node, 0, TAG, buffer, sizeof buffer, RC1000_FOREVER, &message));
    if (message.bytes == 0) return;
    check(rc1000_send(node, 0, TAG, buffer, message.bytes, RC1000_FOREVER));
  }
}

int main(void) {
  static char buffer[MAX_BYTES];
  rc1000_machine* machine = NULL;
  rc1000_node* here = NULL;
  rc1000_node* there = NULL;
  rc1000_thread* thread = NULL;
  check(rc1000_open("cluster.nodes=2", &machine));
  check(rc1000_get_node(machine, 0, &here));
  check(rc1000_get_node(machine, 1, &there));
  check(rc1000_thread_start(there, echo, there, &thread));

  for (size_t bytes = 1; bytes <= MAX_BYTES; bytes *= 1024) {
    const rc1000_time start = rc1000_now(here);
    check(rc1000_send(here, 1, TAG, buffer, bytes, RC1000_FOREVER));
    check(rc1000_receive(here, 1, TAG, buffer, bytes, RC1000_FOREVER, NULL));
    const double microseconds = (double)(rc1000_now(here) - start) / 2 / RC1000_US;
    printf("%7zu bytes: %6.1f us each way, %7.1f MB/s\n", bytes, microseconds,
           (double)bytes / microseconds);
  }
  check(rc1000_send(here, 1, TAG, NULL, 0, RC1000_FOREVER));
  check(rc1000_thread_join(thread));
  check(rc1000_close(machine));
  return 0;
}
