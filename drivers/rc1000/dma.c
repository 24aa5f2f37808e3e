#include "drivers/rc1000/dma.h"

#include <rc1000/regs/pci.h>
#include <rc1000/regs/plx9080.h>

#include "drivers/common/driver.h"

#undef RC1000_HERE
#define RC1000_HERE CARD_SITE(board)

#define DMA_MODE                                                           \
  (PLX9080_DMAMODE_WIDTH | PLX9080_DMAMODE_BURST | PLX9080_DMAMODE_CHAIN | \
   PLX9080_DMAMODE_DONE_INTERRUPT | PLX9080_DMAMODE_INTERRUPT_TO_PCI)

#define PARITY_ERRORS \
  (RC1000_PCI_STATUS_MASTER_PARITY_ERROR | RC1000_PCI_STATUS_DETECTED_PARITY_ERROR)
#define ABORTS (RC1000_PCI_STATUS_RECEIVED_MASTER_ABORT | RC1000_PCI_STATUS_RECEIVED_TARGET_ABORT)

/* The descriptors that the channel processes after one start. */
typedef struct link_range {
  size_t first;
  size_t end;
} link_range;

void dma_link(card* board, uint64_t bus_address, size_t sram_offset, size_t bytes) {
  plx9080_descriptor* link = &board->chain[board->chain_length++];
  link->pci_address = (uint32_t)bus_address;
  link->local_address = (uint32_t)(RC1000_CARD_LOCAL_SRAM + sram_offset);
  link->bytes = (uint32_t)bytes;
}

rc1000_status dma_link_buffer(card* board, rc1000_mapping* mapping, size_t offset,
                              size_t sram_offset, size_t bytes) {
  segment_cursor cursor = {0};
  size_t count = 0;
  TRY(rc1000_dma_segments(mapping, &cursor.segment, &count));
  for (size_t done = 0; done < bytes;) {
    const rc1000_dma_segment piece = piece_at(&cursor, offset + done, bytes - done);
    dma_link(board, piece.bus_address, sram_offset + done, piece.bytes);
    done += piece.bytes;
  }
  return RC1000_OK;
}

static rc1000_status start(card* board, link_range links, bool to_host) {
  const uint32_t flags = PLX9080_DMADPR_IN_PCI | (to_host ? PLX9080_DMADPR_TO_PCI : 0);
  const uint32_t base = (uint32_t)board->chain_address;
  for (size_t i = links.first; i < links.end; ++i) {
    board->chain[i].next = (uint32_t)(base + (i + 1) * sizeof *board->chain) | flags;
  }
  board->chain[links.end - 1].next |= PLX9080_DMADPR_LAST;

  TRY(rc1000_write32(board->plx_bar, PLX9080_DMAMODE0, DMA_MODE));
  TRY(rc1000_write32(board->plx_bar, PLX9080_DMADPR0,
                     (uint32_t)(base + links.first * sizeof *board->chain) | flags));
  return rc1000_write8(board->plx_bar, PLX9080_DMACSR0,
                       PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START);
}

/* A transfer may take any time, provided that its address advances between two checks. */
static rc1000_status await_end(card* board) {
  uint32_t position = UINT32_MAX;
  for (;;) {
    int interrupted = 0;
    uint32_t intcsr = 0;
    TRY(rc1000_irq_sleep(board->device, LONGEST_SLEEP, &interrupted));
    TRY(rc1000_read32(board->plx_bar, PLX9080_INTCSR, &intcsr));
    if (intcsr & PLX9080_INTCSR_PCI_ABORT) {
      return rc1000_fail(RC1000_E_BUS, "%s's DMA was aborted on the PCI bus", board->title);
    }
    if (intcsr & PLX9080_INTCSR_DMA0) return RC1000_OK;
    if (interrupted) continue; /* spurious, or from another device on the line */

    const uint32_t before = position;
    TRY(rc1000_read32(board->plx_bar, PLX9080_DMALADR0, &position));
    if (position == before) {
      return rc1000_timed_out(board->node, "%s's DMA is stuck at local address 0x%08x",
                              board->title, position);
    }
  }
}

static rc1000_status run_once(card* board, link_range links, bool to_host) {
  uint32_t status = 0;
  TRY(start(board, links, to_host));
  TRY(await_end(board));
  /* The read flushes the acknowledgement, so the interrupt line is low before the next wait. */
  TRY(rc1000_write8(board->plx_bar, PLX9080_DMACSR0,
                    PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_CLEAR_INTERRUPT));
  TRY(rc1000_config_read(board->device, RC1000_PCI_STATUS, 2, &status));
  if ((status & PARITY_ERRORS) == 0) return RC1000_OK;
  return rc1000_fail(RC1000_E_BUS, "%s's DMA moved data with a parity error", board->title);
}

/* Aborts the channel and waits until it stops. Unlike dma_stop(), it keeps the PCI error bits. */
static rc1000_status halt(card* board) {
  const rc1000_time deadline = rc1000_now(board->node) + POLL_TIMEOUT;
  TRY(rc1000_write8(board->plx_bar, PLX9080_DMACSR0, PLX9080_DMACSR_ABORT));
  for (uint32_t csr = 0; (csr & PLX9080_DMACSR_DONE) == 0;) {
    const bool is_late = rc1000_now(board->node) > deadline;
    TRY(rc1000_read8(board->plx_bar, PLX9080_DMACSR0, &csr));
    if (is_late && (csr & PLX9080_DMACSR_DONE) == 0) {
      return rc1000_timed_out(board->node, "%s timed out before its DMA channel stopped",
                              board->title);
    }
  }
  return rc1000_write8(board->plx_bar, PLX9080_DMACSR0, PLX9080_DMACSR_CLEAR_INTERRUPT);
}

static rc1000_status clear_errors(card* board) {
  return rc1000_config_write(board->device, RC1000_PCI_STATUS, 2, ABORTS | PARITY_ERRORS);
}

rc1000_status dma_stop(card* board) {
  board->chain_length = 0;
  TRY(halt(board));
  return clear_errors(board);
}

/* Stops the channel after a fault, and reduces the range to what must be repeated. */
static rc1000_status prepare_retry(card* board, link_range* links) {
  uint32_t status = 0;
  uint32_t pointer = 0;
  TRY(halt(board));
  TRY(rc1000_config_read(board->device, RC1000_PCI_STATUS, 2, &status));
  TRY(rc1000_read32(board->plx_bar, PLX9080_DMADPR0, &pointer));
  /* DMADPR points to the descriptor after the one that was in progress. */
  const size_t next =
      ((pointer & PLX9080_DMADPR_NEXT) - board->chain_address) / sizeof *board->chain;
  if (status & PARITY_ERRORS) {
    /* A parity error does not identify a descriptor. The first quarter of the range is retried,
     * because a shorter transfer is more likely to succeed. */
    links->end = links->first + (links->end - links->first + 3) / 4;
  } else if (next > links->first && next <= links->end) {
    links->first = next - 1;
  }
  return clear_errors(board);
}

rc1000_status dma_run(card* board, rc1000_mapping* mapping, bool to_host) {
  const size_t length = board->chain_length;
  board->chain_length = 0;
  link_range links = {0, length};
  for (uint64_t failures = 0; links.first < length;) {
    const link_range tried = links;
    const rc1000_status status = run_once(board, links, to_host);
    if (status == RC1000_OK) {
      /* Continue with a range of twice the length, in case a retry has shortened it. */
      links = (link_range){tried.end, smaller(length, 2 * tried.end - tried.first)};
      failures = 0;
      continue;
    }
    TRY(prepare_retry(board, &links));
    if (links.first > tried.first) failures = 0;
    if (!is_transient_fault(status) || failures++ == board->retries) return status;
    if (to_host) { /* the data already written is about to be overwritten */
      TRY(rc1000_dma_sync_for_cpu(mapping));
      TRY(rc1000_dma_sync_for_device(mapping));
    }
  }
  return RC1000_OK;
}
