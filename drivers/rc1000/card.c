#include "drivers/rc1000/card.h"

#include <rc1000/regs/board.h>
#include <rc1000/regs/pci.h>
#include <rc1000/regs/plx9080.h>

#include "drivers/common/driver.h"

#define CHAIN_CAPACITY \
  (RC1000_CARD_BANKS * RC1000_CARD_BANK_BYTES / RC1000_PAGE_BYTES + CARD_SPARE_LINKS)

/* For what takes the board a few clocks, even at their slowest. */
#define POLL_TIMEOUT (20 * RC1000_MS)
/* A transfer may take any time, so long as it moves within this. */
#define DMA_PROGRESS_TIMEOUT (500 * RC1000_MS)

#define DMA_MODE                                                           \
  (PLX9080_DMAMODE_WIDTH | PLX9080_DMAMODE_BURST | PLX9080_DMAMODE_CHAIN | \
   PLX9080_DMAMODE_DONE_INTERRUPT | PLX9080_DMAMODE_INTERRUPT_TO_PCI)

/* Reads a register until its bits under `mask` equal `wanted`. */
static rc1000_status poll(card* self, rc1000_bar* bar, unsigned offset, uint32_t mask,
                          uint32_t wanted, const char* awaited, uint32_t* value) {
  const rc1000_time deadline = rc1000_now(self->node) + POLL_TIMEOUT;
  for (;;) {
    const bool late = rc1000_now(self->node) > deadline;
    TRY(rc1000_read32(bar, offset, value));
    if ((*value & mask) == wanted) return RC1000_OK;
    if (late) return rc1000_fail(RC1000_E_TIMEOUT, "the RC1000 timed out before %s", awaited);
  }
}

rc1000_status card_open(card* self, rc1000_node* node) {
  self->node = node;
  TRY(enable_device(node, RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID, &self->device));
  TRY(rc1000_map_bar(self->device, RC1000_CARD_BAR_PLX, &self->plx));
  TRY(rc1000_map_bar(self->device, RC1000_CARD_BAR_BOARD, &self->board));
  void* chain = NULL;
  TRY(rc1000_dma_alloc(self->device, CHAIN_CAPACITY * sizeof *self->chain, &chain,
                       &self->chain_address));
  self->chain = chain;
  TRY(card_reset(self));
  return rc1000_write32(self->plx, PLX9080_INTCSR,
                        PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_PCI_ABORT_ENABLE |
                            PLX9080_INTCSR_LOCAL_INPUT_ENABLE | PLX9080_INTCSR_DMA0_ENABLE);
}

void card_close(card* self) {
  if (self->plx) rc1000_write32(self->plx, PLX9080_INTCSR, 0);
  if (self->device) disable_device(self->device);
  if (self->chain) rc1000_dma_free(self->device, self->chain);
  if (self->board) rc1000_unmap_bar(self->board);
  if (self->plx) rc1000_unmap_bar(self->plx);
}

rc1000_status card_reset(card* self) {
  uint32_t value = 0;
  self->chain_length = 0;
  TRY(rc1000_write8(self->plx, PLX9080_DMACSR0, PLX9080_DMACSR_ABORT));
  TRY(poll(self, self->plx, PLX9080_DMACSR0, PLX9080_DMACSR_DONE, PLX9080_DMACSR_DONE,
           "its DMA channel stopped", &value));
  TRY(rc1000_write8(self->plx, PLX9080_DMACSR0, PLX9080_DMACSR_CLEAR_INTERRUPT));
  TRY(rc1000_config_write(
      self->device, RC1000_PCI_STATUS, 2,
      RC1000_PCI_STATUS_RECEIVED_MASTER_ABORT | RC1000_PCI_STATUS_RECEIVED_TARGET_ABORT));

  TRY(rc1000_write32(self->board, RC1000_BOARD_IRQ_ENABLE, 0));
  TRY(card_release_banks(self, RC1000_BOARD_BANK_RELEASE_BANKS));
  /* Reset must span several edges of both clocks, and their slowest period is 2.5 us. The read
   * makes sure that it has begun. */
  TRY(rc1000_write32(self->board, RC1000_BOARD_FPGA_RESET, RC1000_BOARD_FPGA_RESET_ASSERT));
  TRY(rc1000_read32(self->board, RC1000_BOARD_FPGA_RESET, &value));
  TRY(rc1000_delay(self->node, 20 * RC1000_US));
  return rc1000_write32(self->board, RC1000_BOARD_FPGA_RESET, 0);
}

rc1000_status card_take_banks(card* self, unsigned banks) {
  uint32_t status = 0;
  TRY(rc1000_write32(self->board, RC1000_BOARD_BANK_REQUEST, banks));
  return poll(self, self->board, RC1000_BOARD_BANK_STATUS, banks, banks,
              "the FPGA gave up its SRAM banks", &status);
}

rc1000_status card_release_banks(card* self, unsigned banks) {
  return rc1000_write32(self->board, RC1000_BOARD_BANK_RELEASE, banks);
}

rc1000_status card_send(card* self, const uint8_t* bytes, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    uint32_t state = 0;
    TRY(poll(self, self->board, RC1000_BOARD_FPGA_STATE, RC1000_BOARD_FPGA_STATE_CONTROL_FULL, 0,
             "the design took a control byte", &state));
    TRY(rc1000_write32(self->board, RC1000_BOARD_CONTROL, bytes[i]));
  }
  return RC1000_OK;
}

rc1000_status card_receive(card* self, uint8_t* byte) {
  uint32_t status = 0;
  TRY(poll(self, self->board, RC1000_BOARD_STATUS, RC1000_BOARD_STATUS_VALID,
           RC1000_BOARD_STATUS_VALID, "the design sent a status byte", &status));
  *byte = (uint8_t)status;
  return RC1000_OK;
}

rc1000_status card_await_byte(card* self, rc1000_time timeout, uint8_t* byte) {
  TRY(rc1000_write32(self->board, RC1000_BOARD_IRQ_ENABLE, RC1000_BOARD_IRQ_STATUS_FULL));
  const rc1000_status woken = rc1000_irq_wait(self->device, timeout);
  TRY(rc1000_write32(self->board, RC1000_BOARD_IRQ_ENABLE, 0));
  if (woken == RC1000_E_TIMEOUT) {
    return rc1000_fail(woken, "the RC1000 timed out before the design finished its work: %s",
                       rc1000_error());
  }
  TRY(woken);
  return card_receive(self, byte); /* its read also flushes the write above */
}

rc1000_status card_read_gpi(card* self, bool* level) {
  uint32_t control = 0;
  TRY(rc1000_read32(self->plx, PLX9080_CNTRL, &control));
  *level = (control & PLX9080_CNTRL_USER_IN) != 0;
  return RC1000_OK;
}

void card_link(card* self, uint64_t bus_address, size_t sram_offset, size_t bytes) {
  plx9080_descriptor* link = &self->chain[self->chain_length++];
  link->pci_address = (uint32_t)bus_address;
  link->local_address = (uint32_t)(RC1000_CARD_LOCAL_SRAM + sram_offset);
  link->bytes = (uint32_t)bytes;
}

static rc1000_status await_dma(card* self) {
  uint32_t position = UINT32_MAX;
  rc1000_status woken = RC1000_OK;
  while ((woken = rc1000_irq_wait(self->device, DMA_PROGRESS_TIMEOUT)) == RC1000_E_TIMEOUT) {
    const uint32_t before = position;
    TRY(rc1000_read32(self->plx, PLX9080_DMALADR0, &position));
    if (position == before) {
      return rc1000_fail(woken, "the RC1000's DMA is stuck at local address 0x%08x", position);
    }
  }
  TRY(woken);

  /* The read flushes the acknowledgement, so the line is down before anyone waits on it again. */
  uint32_t intcsr = 0;
  TRY(rc1000_write8(self->plx, PLX9080_DMACSR0,
                    PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_CLEAR_INTERRUPT));
  TRY(rc1000_read32(self->plx, PLX9080_INTCSR, &intcsr));
  if (intcsr & PLX9080_INTCSR_PCI_ABORT) {
    return rc1000_fail(RC1000_E_BUS, "the RC1000's DMA was aborted on the PCI bus");
  }
  return RC1000_OK;
}

rc1000_status card_run_chain(card* self, bool to_host) {
  const uint32_t flags = PLX9080_DMADPR_IN_PCI | (to_host ? PLX9080_DMADPR_TO_PCI : 0);
  const size_t length = self->chain_length;
  self->chain_length = 0;
  if (length == 0) return RC1000_OK;
  for (size_t i = 0; i + 1 < length; ++i) {
    self->chain[i].next = (uint32_t)(self->chain_address + (i + 1) * sizeof *self->chain) | flags;
  }
  self->chain[length - 1].next = flags | PLX9080_DMADPR_LAST;

  TRY(rc1000_write32(self->plx, PLX9080_DMAMODE0, DMA_MODE));
  TRY(rc1000_write32(self->plx, PLX9080_DMADPR0, (uint32_t)self->chain_address | flags));
  TRY(rc1000_write8(self->plx, PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START));
  return await_dma(self);
}
