/* Lesson 6: encrypt up to one bank of standard input to standard output. An ordinary buffer is
 * transferred by chained DMA, and an interrupt handler signals the end of each step. */
#include "steps.h"

/* A buffer that starts inside a page has one more segment. */
enum { MAX_BYTES = RC1000_CARD_BANK_BYTES, MAX_PAGES = MAX_BYTES / RC1000_PAGE_BYTES + 1 };

static plx9080_descriptor* chain;
static uint64_t chain_address;
static rc1000_completion* step_done;
static uint32_t answer;

static void on_interrupt(void* unused) {
  (void)unused;
  uint32_t intcsr = 0;
  check(rc1000_read32(plx, PLX9080_INTCSR, &intcsr));
  if ((intcsr & (PLX9080_INTCSR_DMA0 | PLX9080_INTCSR_LOCAL_INPUT)) == 0) return; /* not ours */
  if (intcsr & PLX9080_INTCSR_DMA0) acknowledge_dma();
  if (intcsr & PLX9080_INTCSR_LOCAL_INPUT) answer = receive_byte(); /* which acknowledges it */
  flush_writes();
  check(rc1000_completion_signal(step_done));
}

/* The buffer's pages are not contiguous in bus addresses, so each page needs a descriptor. */
static void transfer(rc1000_mapping* mapping, uint32_t direction) {
  const rc1000_dma_segment* pages = NULL;
  size_t count = 0;
  check(rc1000_dma_segments(mapping, &pages, &count));
  const uint32_t flags = PLX9080_DMADPR_IN_PCI | direction;
  uint32_t local_address = 0;
  for (size_t i = 0; i < count; ++i) {
    const uint32_t next = (uint32_t)(chain_address + (i + 1) * sizeof *chain);
    chain[i] = (plx9080_descriptor){.pci_address = (uint32_t)pages[i].bus_address,
                                    .local_address = local_address,
                                    .bytes = (uint32_t)pages[i].bytes,
                                    .next = flags | (i + 1 < count ? next : PLX9080_DMADPR_LAST)};
    local_address += chain[i].bytes;
  }

  take_banks(1);
  check(rc1000_write32(plx, PLX9080_DMAMODE0, DMA_FAST | DMA_INTERRUPTS | PLX9080_DMAMODE_CHAIN));
  check(rc1000_write32(plx, PLX9080_DMADPR0, (uint32_t)chain_address | flags));
  start_dma();
  check(rc1000_completion_wait(step_done, RC1000_S));
  release_banks(1);
}

int main(void) {
  static uint8_t data[MAX_BYTES];
  const size_t bytes = fread(data, 1, sizeof data, stdin);
  const uint32_t blocks = (uint32_t)(bytes + 15) / 16; /* the last is padded with zeros */
  if (getchar() != EOF)
    check(rc1000_fail(RC1000_E_ARGUMENT, "the input is more than a bank's 2 MiB"));
  if (bytes == 0) return 0;

  open_card(NULL);
  check(rc1000_load_design(card, NULL));
  void* memory = NULL;
  check(rc1000_dma_alloc(card, MAX_PAGES * sizeof *chain, &memory, &chain_address));
  chain = memory;
  check(rc1000_completion_create(node, &step_done));
  check(rc1000_irq_request(card, on_interrupt, NULL));
  check(rc1000_write32(board, RC1000_BOARD_IRQ_ENABLE, RC1000_BOARD_IRQ_STATUS_FULL));
  enable_interrupts(PLX9080_INTCSR_DMA0_ENABLE | PLX9080_INTCSR_LOCAL_INPUT_ENABLE);

  /* The card owns the buffer from the map call until the unmap call. */
  const rc1000_time start = rc1000_now(node);
  rc1000_mapping* mapping = NULL;
  check(rc1000_dma_map(card, data, (size_t)blocks * 16, RC1000_DMA_BIDIRECTIONAL, &mapping));
  transfer(mapping, 0);
  load_key();
  arm_lane_0(blocks);
  send_byte(RC1000_SHELL_START + 1);
  check(rc1000_completion_wait(step_done, RC1000_S));
  if (answer != RC1000_SHELL_DONE + 1)
    check(rc1000_fail(RC1000_E_DEVICE, "the FPGA answered 0x%02x", answer));
  transfer(mapping, PLX9080_DMADPR_TO_PCI);
  check(rc1000_dma_unmap(mapping));

  fprintf(stderr, "%zu bytes in %.1f ms\n", bytes, (double)(rc1000_now(node) - start) / RC1000_MS);
  fwrite(data, 1, bytes, stdout);

  check(rc1000_irq_free(card));
  check(rc1000_completion_destroy(step_done));
  check(rc1000_dma_free(card, chain));
  return close_card();
}
