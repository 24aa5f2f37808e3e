/* Each descriptor always points to the next slot, and the newest one also has LAST. To append, the
 * driver clears that bit. If the channel has already read it, the channel stops there, and the
 * handler starts it again. */
#include "ring.h"

#include <rc1000/regs/board.h>
#include <rc1000/regs/pci.h>
#include <rc1000/regs/plx9080.h>
#include <stdlib.h>

#define TRY(call)                         \
  do {                                    \
    const rc1000_status tried = (call);   \
    if (tried != RC1000_OK) return tried; \
  } while (0)

#define TIMEOUT (20 * RC1000_MS)
#define PARITY_ERRORS \
  (RC1000_PCI_STATUS_MASTER_PARITY_ERROR | RC1000_PCI_STATUS_DETECTED_PARITY_ERROR)

static uint32_t pointer_to(const ring* self, unsigned slot) {
  return (uint32_t)(self->slots_address + slot % RING_SLOTS * sizeof *self->slots) |
         PLX9080_DMADPR_IN_PCI;
}

static rc1000_status set_interrupt(ring* self, uint32_t source, bool on) {
  uint32_t intcsr = 0;
  TRY(rc1000_read32(self->plx, PLX9080_INTCSR, &intcsr));
  return rc1000_write32(self->plx, PLX9080_INTCSR, on ? intcsr | source : intcsr & ~source);
}

/* A register write orders the stores before it, so this needs no barrier. */
static rc1000_status start_channel(ring* self) {
  TRY(rc1000_write32(self->plx, PLX9080_DMADPR0, pointer_to(self, self->tail)));
  return rc1000_write8(self->plx, PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START);
}

static rc1000_status acknowledge(ring* self) {
  uint32_t flushed = 0;
  TRY(rc1000_write8(self->plx, PLX9080_DMACSR0,
                    PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_CLEAR_INTERRUPT));
  return rc1000_read32(self->plx, PLX9080_INTCSR, &flushed);
}

static void complete_oldest(ring* self, rc1000_status status) {
  ring_request* request = self->pending;
  self->pending = request->next;
  request->is_done = true;
  if (self->bug != EARLY_SIGNAL) request->status = status;
  if (request->has_waiter) rc1000_completion_signal(request->finished);
  if (self->bug == EARLY_SIGNAL) request->status = status;
}

/* The channel must have stopped before any buffer is unmapped. A read fails if the card is gone. */
static void fail_ring(ring* self) {
  self->has_failed = true;
  rc1000_write32(self->plx, PLX9080_INTCSR, 0);
  rc1000_write8(self->plx, PLX9080_DMACSR0, PLX9080_DMACSR_ABORT);
  for (uint32_t csr = 0; (csr & PLX9080_DMACSR_DONE) == 0;) {
    if (rc1000_read8(self->plx, PLX9080_DMACSR0, &csr) != RC1000_OK) break;
  }
  while (self->pending) complete_oldest(self, RC1000_E_BUS);
}

static rc1000_status serve(ring* self) {
  uint32_t intcsr = 0;
  uint32_t pointer = 0;
  uint32_t status = 0;
  TRY(rc1000_read32(self->plx, PLX9080_INTCSR, &intcsr));
  if (intcsr & PLX9080_INTCSR_PCI_ABORT) return RC1000_E_BUS;
  if ((intcsr & PLX9080_INTCSR_DMA0) == 0) return RC1000_OK; /* another device's, or spurious */
  if (self->bug != LATE_ACKNOWLEDGE) TRY(acknowledge(self));
  TRY(rc1000_config_read(self->card, RC1000_PCI_STATUS, 2, &status));
  if (status & PARITY_ERRORS) return RC1000_E_BUS;

  TRY(rc1000_read32(self->plx, PLX9080_DMADPR0, &pointer));
  while (pointer_to(self, self->tail) !=
             (pointer & (PLX9080_DMADPR_NEXT | PLX9080_DMADPR_IN_PCI)) &&
         self->tail != self->head) {
    ++self->tail;
  }
  self->is_running = self->tail != self->head;
  TRY(self->is_running ? start_channel(self)
                       : set_interrupt(self, PLX9080_INTCSR_DMA0_ENABLE, false));
  if (self->bug == LATE_ACKNOWLEDGE) TRY(acknowledge(self));
  while (self->pending && (int)(self->tail - self->pending->end) >= 0)
    complete_oldest(self, RC1000_OK);
  return RC1000_OK;
}

static void on_interrupt(void* context) {
  ring* self = context;
  rc1000_lock_acquire(self->lock);
  if (!self->has_failed && serve(self) != RC1000_OK) fail_ring(self);
  rc1000_lock_release(self->lock);
}

typedef struct transfer {
  const rc1000_dma_segment* segments;
  size_t count;
  uint32_t sram_address;
  uint32_t direction;
} transfer;

static void write_descriptors(ring* self, unsigned first, const transfer* what) {
  uint32_t address = what->sram_address;
  for (unsigned i = 0; i < what->count; ++i) {
    const uint32_t bytes = (uint32_t)what->segments[i].bytes;
    const uint32_t last = i + 1 == what->count ? PLX9080_DMADPR_LAST : 0;
    self->slots[(first + i) % RING_SLOTS] =
        (plx9080_descriptor){(uint32_t)what->segments[i].bus_address, address, bytes,
                             pointer_to(self, first + i + 1) | what->direction | last};
    address += self->bug == WHOLE_PAGES ? RC1000_PAGE_BYTES : bytes;
  }
}

/* The caller holds the lock. */
static rc1000_status append(ring* self, ring_request* request, unsigned first,
                            const transfer* what) {
  if (self->has_failed) return rc1000_fail(RC1000_E_BUS, "the ring has failed");
  if (first - self->tail + what->count >= RING_SLOTS)
    return rc1000_fail(RC1000_E_BUSY, "the ring is full");
  ring_request** link = &self->pending;
  while (*link) link = &(*link)->next;
  *link = request;
  request->end = self->head = first + (unsigned)what->count;

  if (self->is_running) {
    write_descriptors(self, first, what);
    if (self->bug != NO_BARRIER) rc1000_wmb(self->node);
    self->slots[(first - 1) % RING_SLOTS].next &= ~PLX9080_DMADPR_LAST;
    return RC1000_OK;
  }
  if (self->bug != DOORBELL_FIRST) write_descriptors(self, first, what);
  if (set_interrupt(self, PLX9080_INTCSR_DMA0_ENABLE, true) != RC1000_OK ||
      start_channel(self) != RC1000_OK) {
    fail_ring(self);
  }
  if (self->bug == DOORBELL_FIRST) write_descriptors(self, first, what);
  self->is_running = self->bug != STALE_FLAG;
  return RC1000_OK;
}

rc1000_status ring_submit(ring* self, ring_request* request, void* buffer, uint32_t sram_address,
                          size_t bytes, bool to_host) {
  *request = (ring_request){.status = RC1000_E_INTERNAL};
  transfer what = {.sram_address = sram_address, .direction = to_host ? PLX9080_DMADPR_TO_PCI : 0};
  TRY(rc1000_dma_map(self->card, buffer, bytes,
                     to_host ? RC1000_DMA_FROM_DEVICE : RC1000_DMA_TO_DEVICE, &request->mapping));
  rc1000_dma_segments(request->mapping, &what.segments, &what.count);
  rc1000_completion_create(self->node, &request->finished);

  const unsigned unlocked_head = self->head;
  rc1000_lock_acquire(self->lock);
  const rc1000_status status =
      append(self, request, self->bug == UNLOCKED_HEAD ? unlocked_head : self->head, &what);
  rc1000_lock_release(self->lock);
  if (self->bug == STALE_FLAG) self->is_running = true;
  if (status != RC1000_OK) ring_release(request);
  return status;
}

rc1000_status ring_wait(ring* self, ring_request* request) {
  rc1000_lock_acquire(self->lock);
  const bool must_wait = !request->is_done;
  if (self->bug != LOST_WAKEUP) request->has_waiter = must_wait;
  rc1000_lock_release(self->lock);
  if (self->bug == LOST_WAKEUP) request->has_waiter = must_wait;

  if (must_wait && rc1000_completion_wait(request->finished, TIMEOUT) != RC1000_OK) {
    rc1000_lock_acquire(self->lock);
    fail_ring(self);
    rc1000_lock_release(self->lock);
    return rc1000_fail(RC1000_E_TIMEOUT, "a request was not completed");
  }
  return request->status == RC1000_OK ? RC1000_OK
                                      : rc1000_fail(request->status, "a request failed");
}

void ring_release(ring_request* request) {
  rc1000_dma_unmap(request->mapping);
  rc1000_completion_destroy(request->finished);
}

rc1000_status ring_set_fpga_interrupt(ring* self, bool on) {
  if (self->bug == UNLOCKED_MASK) return set_interrupt(self, PLX9080_INTCSR_LOCAL_INPUT_ENABLE, on);
  rc1000_lock_acquire(self->lock);
  const rc1000_status status = set_interrupt(self, PLX9080_INTCSR_LOCAL_INPUT_ENABLE, on);
  rc1000_lock_release(self->lock);
  return status;
}

static rc1000_status take_bank(ring* self) {
  TRY(rc1000_write32(self->board, RC1000_BOARD_BANK_REQUEST, 1));
  if (self->bug == GRANT_BY_DELAY) return rc1000_delay(self->node, RC1000_US);
  for (uint32_t banks = 0; (banks & 1) == 0;)
    TRY(rc1000_read32(self->board, RC1000_BOARD_BANK_STATUS, &banks));
  return RC1000_OK;
}

rc1000_status ring_open(ring* self, rc1000_node* node, ring_bug bug) {
  *self = (ring){.bug = bug, .node = node};
  void* slots = NULL;
  TRY(rc1000_lock_create(node, &self->lock));
  TRY(rc1000_find_device(node, RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID, 0, &self->card));
  TRY(rc1000_config_write(
      self->card, RC1000_PCI_COMMAND, 2,
      RC1000_PCI_COMMAND_MEMORY | RC1000_PCI_COMMAND_MASTER | RC1000_PCI_COMMAND_PARITY_RESPONSE));
  TRY(rc1000_map_bar(self->card, RC1000_CARD_BAR_PLX, &self->plx));
  TRY(rc1000_map_bar(self->card, RC1000_CARD_BAR_BOARD, &self->board));
  TRY(rc1000_dma_alloc(self->card, RING_SLOTS * sizeof *self->slots, &slots, &self->slots_address));
  self->slots = slots;
  TRY(rc1000_write32(self->plx, PLX9080_DMAMODE0,
                     PLX9080_DMAMODE_WIDTH | PLX9080_DMAMODE_BURST | PLX9080_DMAMODE_CHAIN |
                         PLX9080_DMAMODE_DONE_INTERRUPT | PLX9080_DMAMODE_INTERRUPT_TO_PCI));
  TRY(rc1000_write32(self->plx, PLX9080_INTCSR,
                     PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_PCI_ABORT_ENABLE));
  TRY(rc1000_irq_request(self->card, on_interrupt, self));
  self->has_handler = true;
  return take_bank(self);
}

void ring_close(ring* self) {
  if (self->bug == EARLY_TEARDOWN && rc1000_lock_destroy(self->lock) != RC1000_OK) abort();
  if (self->has_handler) rc1000_irq_free(self->card);
  if (self->bug != EARLY_TEARDOWN) rc1000_lock_destroy(self->lock);
  if (self->slots) rc1000_dma_free(self->card, self->slots);
  if (self->board) rc1000_unmap_bar(self->board);
  if (self->plx) rc1000_unmap_bar(self->plx);
}
