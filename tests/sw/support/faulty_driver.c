/* A user's program that starts the card, and then ends in the way that its argument names. */
#include <alloca.h>
#include <rc1000/card.h>
#include <rc1000/host.h>
#include <rc1000/regs/board.h>
#include <rc1000/regs/plx9080.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static rc1000_machine* machine;
static rc1000_node* node;
static rc1000_device* card;
static rc1000_bar* plx;

static void check(rc1000_status status) {
  if (status == RC1000_OK) return;
  fprintf(stderr, "%s\n", rc1000_error());
  exit(1);
}

static void start(void) {
  check(rc1000_open("fpga.configuration_time=1us", &machine));
  check(rc1000_get_node(machine, 0, &node));
  check(rc1000_find_device(node, RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID, 0, &card));
  check(rc1000_set_decode(card, 1));
  check(rc1000_map_bar(card, RC1000_CARD_BAR_PLX, &plx));
  check(rc1000_load_design(card, NULL));
  check(rc1000_delay(node, 2 * RC1000_US));
}

static void count_to(uint32_t last) {
  for (uint32_t i = 1; i <= last; ++i) check(rc1000_write32(plx, PLX9080_MBOX2, i));
}

static void wait_for_a_signal(void* unused) {
  (void)unused;
  puts("waiting");
  fflush(stdout);
  for (;;) pause();
}

static void acknowledge(void* board) {
  uint32_t flushed = 0;
  check(rc1000_write32(board, RC1000_BOARD_IRQ_ENABLE, 0));
  check(rc1000_read32(board, RC1000_BOARD_IRQ_ENABLE, &flushed));
}

static void handle_an_interrupt(void) {
  rc1000_bar* board = NULL;
  check(rc1000_map_bar(card, RC1000_CARD_BAR_BOARD, &board));
  check(rc1000_irq_request(card, acknowledge, board));
  check(rc1000_write32(plx, PLX9080_INTCSR,
                       PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_LOCAL_INPUT_ENABLE));
  check(rc1000_write32(board, RC1000_BOARD_IRQ_ENABLE, RC1000_BOARD_IRQ_BANKS_GRANTED));
  check(rc1000_write32(board, RC1000_BOARD_BANK_REQUEST, 1));
  check(rc1000_delay(node, 20 * RC1000_US));
  check(rc1000_irq_free(card));
  check(rc1000_unmap_bar(board));
}

static void abort_a_dma(void) {
  check(rc1000_set_master(card, 1));
  check(rc1000_write32(plx, PLX9080_DMASIZ0, 64));
  check(rc1000_write8(plx, PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START));
  rc1000_delay(node, 5 * RC1000_US); /* returns the DMA's error */
  rc1000_error();
}

static void close_machine(void) {
  check(rc1000_unmap_bar(plx));
  check(rc1000_close(machine));
}

static void exit_with_3(int signal) {
  (void)signal;
  exit(3); /* NOLINT(bugprone-signal-handler): as many programs do */
}

static void poll_until_signalled(void) {
  signal(SIGINT, exit_with_3);
  puts("waiting");
  fflush(stdout);
  for (uint32_t value = 0;;) check(rc1000_read32(plx, PLX9080_MBOX2, &value));
}

static void fork_two_children(void) {
  check(rc1000_delay(node, 300 * RC1000_US));
  for (int closes = 0; closes < 2; ++closes) {
    if (fork() == 0) {
      if (closes) close_machine();
      exit(0);
    }
    wait(NULL);
  }
  count_to(20);
}

static void call_abort(void* unused) {
  (void)unused;
  abort();
}

__attribute__((no_sanitize("null"))) static void crash(const char* how) {
  check(rc1000_delay(node, 5 * RC1000_US));
  if (strcmp(how, "abort") == 0) abort();
  if (strcmp(how, "write-to-null") == 0) {
    char* volatile nowhere = NULL;
    *nowhere = 0; /* NOLINT(clang-analyzer-core.NullDereference) */
  }
  if (strcmp(how, "overflow-the-stack") == 0) {
    for (;;) *(volatile char*)alloca(1000) = 0;
  }
  if (strcmp(how, "abort-in-thread") == 0) {
    rc1000_thread* thread = NULL;
    check(rc1000_thread_start(node, call_abort, NULL, &thread));
    check(rc1000_thread_join(thread));
  }
}

static void fail_again(void) {
  rc1000_fail(RC1000_E_DEVICE, "%0200d", 2);
  puts(rc1000_error());
}

static void fail_and_exit(void) {
  atexit(fail_again);
  rc1000_fail(RC1000_E_DEVICE, "%050d", 1);
  exit(0);
}

int main(int argc, char** argv) {
  const char* ending = argc > 1 ? argv[1] : "";
  if (strcmp(ending, "close-at-exit") == 0) atexit(close_machine);
  start();
  count_to(10);
  if (strcmp(ending, "crash") == 0) raise(SIGSEGV);
  if (strcmp(ending, "crash-later") == 0) crash(argc > 2 ? argv[2] : "");
  if (strcmp(ending, "flush-and-crash") == 0) {
    count_to(20000);
    check(rc1000_flush_trace(machine));
    raise(SIGKILL);
  }
  if (strcmp(ending, "exit") == 0 || strcmp(ending, "close-at-exit") == 0) exit(0);
  if (strcmp(ending, "fail-at-exit") == 0) fail_and_exit();
  if (strcmp(ending, "poll") == 0) poll_until_signalled();
  if (strcmp(ending, "fork") == 0) fork_two_children();
  if (strcmp(ending, "wait") == 0) wait_for_a_signal(NULL);
  if (strcmp(ending, "wait-in-thread") == 0) {
    rc1000_thread* thread = NULL;
    check(rc1000_thread_start(node, wait_for_a_signal, NULL, &thread));
    check(rc1000_thread_join(thread));
  }
  if (strcmp(ending, "interrupt") == 0) handle_an_interrupt();
  if (strcmp(ending, "bad-dma") == 0) abort_a_dma();
  if (strcmp(ending, "reload") == 0) {
    check(rc1000_delay(node, 300 * RC1000_US));
    check(rc1000_load_design(card, argv[2]));
    check(rc1000_delay(node, 2 * RC1000_US));
    if (argc > 3) unlink(argv[3]);
  }
  if (strcmp(ending, "count-long") == 0) {
    count_to(20000);
    printf("%d\n", rc1000_flush_trace(machine));
  }
  if (strcmp(ending, "reopen") == 0) {
    close_machine();
    start();
  }
  close_machine();
  return 0;
}
