#include "drivers/rc1000/card.h"

#include <rc1000/regs/board.h>
#include <rc1000/regs/pci.h>
#include <rc1000/regs/plx9080.h>
#include <stdio.h>

#include "drivers/common/driver.h"
#include "drivers/rc1000/dma.h"

#undef RC1000_HERE
#define RC1000_HERE CARD_SITE(self)

/* A condition to wait for: (the board register at `offset` & mask) == wanted. */
typedef struct condition {
  unsigned offset;
  uint32_t mask;
  uint32_t wanted;
  uint32_t interrupt; /* the bit of IRQ_ENABLE for this condition */
  const char* text;
} condition;

static const condition kRoom = {RC1000_BOARD_FPGA_STATE, RC1000_BOARD_FPGA_STATE_CONTROL_FULL, 0,
                                RC1000_BOARD_IRQ_CONTROL_EMPTY, "the design took a control byte"};
static const condition kByte = {RC1000_BOARD_STATUS, RC1000_BOARD_STATUS_VALID,
                                RC1000_BOARD_STATUS_VALID, RC1000_BOARD_IRQ_STATUS_FULL,
                                "the design sent a status byte"};
static const condition kGrant = {RC1000_BOARD_BANK_STATUS, RC1000_BOARD_BANK_STATUS_WAITING, 0,
                                 RC1000_BOARD_IRQ_BANKS_GRANTED, "the FPGA gave up its SRAM banks"};

static const condition kInterrupt = {RC1000_BOARD_FPGA_STATE, RC1000_BOARD_FPGA_STATE_INTERRUPT,
                                     RC1000_BOARD_FPGA_STATE_INTERRUPT, RC1000_BOARD_IRQ_DESIGN,
                                     "the design raised an interrupt"};

/* Busy-waits for the condition. sleep_until() waits for its interrupt instead. */
static rc1000_status poll(card* self, const condition* awaited, rc1000_time timeout,
                          uint32_t* value) {
  const rc1000_time deadline = rc1000_now(self->node) + timeout;
  for (;;) {
    const bool late = rc1000_now(self->node) > deadline;
    TRY(rc1000_read32(self->board_bar, awaited->offset, value));
    if ((*value & awaited->mask) == awaited->wanted) return RC1000_OK;
    if (late)
      return rc1000_timed_out(self->node, "%s timed out before %s", self->title, awaited->text);
  }
}

static rc1000_status sleep_until(card* self, const condition* awaited, rc1000_time timeout,
                                 uint32_t* value) {
  const rc1000_time start = rc1000_now(self->node);
  for (int interrupted = 1;;) {
    /* The read also flushes the write that masks the interrupt. */
    const rc1000_time waited = rc1000_now(self->node) - start;
    TRY(rc1000_read32(self->board_bar, awaited->offset, value));
    if ((*value & awaited->mask) == awaited->wanted) return RC1000_OK;
    if (waited >= timeout) {
      return rc1000_fail(RC1000_E_TIMEOUT, "%s timed out before %s", self->title, awaited->text);
    }

    TRY(rc1000_write32(self->board_bar, RC1000_BOARD_IRQ_ENABLE, awaited->interrupt));
    /* A wait with no timeout is one call, so that the library can detect a deadlock. The call that
     * reports a deadlock is made only after the register has been checked for a lost interrupt. */
    const bool endless = timeout == RC1000_FOREVER;
    const rc1000_time duration = endless ? timeout : smaller(timeout - waited, LONGEST_SLEEP);
    const rc1000_status woken = endless && !interrupted
                                    ? rc1000_irq_wait(self->device, timeout)
                                    : rc1000_irq_sleep(self->device, duration, &interrupted);
    TRY(rc1000_write32(self->board_bar, RC1000_BOARD_IRQ_ENABLE, 0));
    TRY(woken);
  }
}

rc1000_status card_open(card* self, rc1000_node* node, unsigned index) {
  uint32_t command = 0;
  uint64_t cards = 0;
  self->node = node;
  TRY(rc1000_setting(node, "pci.cards", &cards));
  snprintf(self->title, sizeof self->title, cards > 1 ? "card %u" : "the RC1000", index);
  TRY(rc1000_setting(node, "driver.retries", &self->retries));
  TRY(enable_device(node, RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID, index, &self->device));
  TRY(rc1000_config_read(self->device, RC1000_PCI_COMMAND, 2, &command));
  TRY(rc1000_config_write(self->device, RC1000_PCI_COMMAND, 2,
                          command | RC1000_PCI_COMMAND_PARITY_RESPONSE));
  TRY(rc1000_map_bar(self->device, RC1000_CARD_BAR_PLX, &self->plx_bar));
  TRY(rc1000_map_bar(self->device, RC1000_CARD_BAR_BOARD, &self->board_bar));
  void* chain = NULL;
  TRY(rc1000_dma_alloc(self->device, DMA_CHAIN_CAPACITY * sizeof *self->chain, &chain,
                       &self->chain_address));
  self->chain = chain;
  TRY(card_reset(self));
  return rc1000_write32(self->plx_bar, PLX9080_INTCSR,
                        PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_PCI_ABORT_ENABLE |
                            PLX9080_INTCSR_LOCAL_INPUT_ENABLE | PLX9080_INTCSR_DMA0_ENABLE);
}

void card_close(card* self) {
  if (self->plx_bar) rc1000_write32(self->plx_bar, PLX9080_INTCSR, 0);
  if (self->device) disable_device(self->device);
  if (self->chain) rc1000_dma_free(self->device, self->chain);
  if (self->board_bar) rc1000_unmap_bar(self->board_bar);
  if (self->plx_bar) rc1000_unmap_bar(self->plx_bar);
}

rc1000_status card_reset(card* self) {
  uint32_t value = 0;
  TRY(dma_stop(self));
  TRY(rc1000_write32(self->board_bar, RC1000_BOARD_IRQ_ENABLE, 0));
  TRY(card_release_banks(self, RC1000_BOARD_BANK_RELEASE_BANKS));
  /* Reset must span several edges of both clocks, and their slowest period is 2.5 us. The read
   * makes sure that it has begun. */
  TRY(rc1000_write32(self->board_bar, RC1000_BOARD_FPGA_RESET, RC1000_BOARD_FPGA_RESET_ASSERT));
  TRY(rc1000_read32(self->board_bar, RC1000_BOARD_FPGA_RESET, &value));
  TRY(rc1000_delay(self->node, 20 * RC1000_US));
  return rc1000_write32(self->board_bar, RC1000_BOARD_FPGA_RESET, 0);
}

rc1000_status card_take_banks(card* self, unsigned banks) {
  uint32_t status = 0;
  TRY(rc1000_write32(self->board_bar, RC1000_BOARD_BANK_REQUEST, banks));
  return poll(self, &kGrant, (1 + self->retries) * POLL_TIMEOUT, &status);
}

rc1000_status card_release_banks(card* self, unsigned banks) {
  return rc1000_write32(self->board_bar, RC1000_BOARD_BANK_RELEASE, banks);
}

static rc1000_status send(card* self, const uint8_t* bytes, size_t count, bool is_secret) {
  for (size_t i = 0; i < count; ++i) {
    uint32_t state = 0;
    TRY(poll(self, &kRoom, POLL_TIMEOUT, &state));
    if (is_secret) TRY(rc1000_set_secret(self->node, 1));
    const rc1000_status written = rc1000_write32(self->board_bar, RC1000_BOARD_CONTROL, bytes[i]);
    if (is_secret) rc1000_set_secret(self->node, 0);
    TRY(written);
  }
  return RC1000_OK;
}

rc1000_status card_send(card* self, const uint8_t* bytes, size_t count) {
  return send(self, bytes, count, false);
}

rc1000_status card_send_secret(card* self, const uint8_t* bytes, size_t count) {
  return send(self, bytes, count, true);
}

rc1000_status card_receive(card* self, uint8_t* byte) {
  uint32_t status = 0;
  TRY(poll(self, &kByte, POLL_TIMEOUT, &status));
  *byte = (uint8_t)status;
  return RC1000_OK;
}

rc1000_status card_await_byte(card* self, rc1000_time timeout, uint8_t* byte) {
  uint32_t status = 0;
  TRY(sleep_until(self, &kByte, timeout, &status));
  *byte = (uint8_t)status;
  return RC1000_OK;
}

rc1000_status card_await_room(card* self, rc1000_time timeout) {
  uint32_t state = 0;
  return sleep_until(self, &kRoom, timeout, &state);
}

rc1000_status card_await_banks(card* self, rc1000_time timeout) {
  uint32_t status = 0;
  return sleep_until(self, &kGrant, timeout, &status);
}

rc1000_status card_await_design(card* self, rc1000_time timeout) {
  uint32_t state = 0;
  return sleep_until(self, &kInterrupt, timeout, &state);
}

rc1000_status card_read_gpi(card* self, bool* level) {
  uint32_t control = 0;
  TRY(rc1000_read32(self->plx_bar, PLX9080_CNTRL, &control));
  *level = (control & PLX9080_CNTRL_USER_IN) != 0;
  return RC1000_OK;
}

rc1000_status card_write_gpo(card* self, bool level) {
  uint32_t control = 0;
  TRY(rc1000_read32(self->plx_bar, PLX9080_CNTRL, &control));
  control = (control & ~PLX9080_CNTRL_USER_OUT) | (level ? PLX9080_CNTRL_USER_OUT : 0);
  TRY(rc1000_write32(self->plx_bar, PLX9080_CNTRL, control));
  return rc1000_read32(self->plx_bar, PLX9080_CNTRL, &control);
}
