/* Opening a board, loading and resetting its design, DMA, the register window and interrupts. */
#include <stdlib.h>

#include "drivers/board/board_state.h"
#include "drivers/rc1000/dma.h"

static rc1000_board* open_boards;

static rc1000_status null_pointer(const char* what) {
  return rc1000_fail(RC1000_E_ARGUMENT, "the pointer for %s is null", what);
}

rc1000_status board_enter(rc1000_board* self, const char* file, int line) {
  const rc1000_board* found = open_boards;
  while (found && found != self) found = found->next;
  if (!found) return rc1000_fail(RC1000_E_ARGUMENT, "the board is %s", self ? "closed" : "null");
  self->card.file = file;
  self->card.line = line;
  return RC1000_OK;
}

/* ---- Opening and loading ---- */

static void forget_design(rc1000_board* self) {
  streams_forget(self);
  directory_forget(self);
  self->has_window = false;
  for (unsigned bank = 0; bank < RC1000_CARD_BANKS; ++bank) self->recent_end[bank] = 0;
}

static void destroy(rc1000_board* self) {
  rc1000_board** link = &open_boards;
  while (*link != self) link = &(*link)->next;
  *link = self->next;
  card_close(&self->card);
  forget_design(self);
  free(self);
}

static rc1000_status start(rc1000_board* self, rc1000_node* node, unsigned index) {
  rc1000_device* device = NULL;
  TRY(rc1000_find_device(node, RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID, index, &device));
  for (const rc1000_board* other = open_boards; other; other = other->next) {
    if (other->card.device == device)
      return rc1000_fail(RC1000_E_BUSY, "card %u is already open as a board", index);
  }
  TRY(rc1000_setting(node, "fpga.silence_limit", &self->silence_limit));
  TRY(card_open(&self->card, node, index));
  return rc1000_write32(self->card.board_bar, RC1000_BOARD_WINDOW_BASE, 0);
}

rc1000_status rc1000_board_open_at(RC1000_SITE, rc1000_node* node, unsigned index,
                                   rc1000_board** board) {
  if (!board) return null_pointer("the board");
  *board = NULL;
  rc1000_board* self = calloc(1, sizeof *self);
  if (!self) return rc1000_fail(RC1000_E_MEMORY, "there is not enough memory for a board");
  self->next = open_boards;
  open_boards = self;
  board_enter(self, file, line);
  const rc1000_status status = start(self, node, index);
  if (status == RC1000_OK) {
    *board = self;
  } else {
    destroy(self);
  }
  return status;
}

/* The read completes the posted writes, and the delay returns an error that they caused. */
static rc1000_status flush(rc1000_board* self) {
  uint32_t id = 0;
  TRY(rc1000_read32(self->card.board_bar, RC1000_BOARD_ID, &id));
  return rc1000_delay(self->card.node, 0);
}

rc1000_status rc1000_board_close_at(RC1000_SITE, rc1000_board* self) {
  if (!self) return RC1000_OK;
  TRY(board_enter(self, file, line));
  const rc1000_status status = flush(self);
  destroy(self);
  return status;
}

rc1000_status rc1000_board_device(rc1000_board* self, rc1000_device** device) {
  TRY(board_enter(self, NULL, 0));
  if (!device) return null_pointer("the device");
  *device = self->card.device;
  return RC1000_OK;
}

rc1000_status rc1000_board_get_times(rc1000_board* self, rc1000_board_times* times) {
  TRY(board_enter(self, NULL, 0));
  if (!times) return null_pointer("the times");
  *times = self->times;
  return RC1000_OK;
}

rc1000_status rc1000_board_load_at(RC1000_SITE, rc1000_board* self, const char* design) {
  TRY(board_enter(self, file, line));
  TRY(flush(self));
  TRY(rc1000_load_design(self->card.device, design));
  forget_design(self);
  return RC1000_OK;
}

rc1000_status rc1000_board_reset_at(RC1000_SITE, rc1000_board* self) {
  TRY(board_enter(self, file, line));
  streams_forget(self);
  return card_reset(&self->card);
}

/* ---- The control and status ports ---- */

static rc1000_status reported(rc1000_board* self, rc1000_status status) {
  return status == RC1000_E_TIMEOUT ? rc1000_timed_out(self->card.node, "%s", rc1000_error())
                                    : status;
}

rc1000_status rc1000_board_write_control_at(RC1000_SITE, rc1000_board* self, const void* data,
                                            size_t bytes) {
  TRY(board_enter(self, file, line));
  if (!data && bytes > 0) return null_pointer("the data");
  for (size_t i = 0; i < bytes; ++i) {
    TRY(reported(self, card_await_room(&self->card, self->silence_limit)));
    TRY(rc1000_write32(self->card.board_bar, RC1000_BOARD_CONTROL, ((const uint8_t*)data)[i]));
  }
  return RC1000_OK;
}

rc1000_status rc1000_board_read_status_at(RC1000_SITE, rc1000_board* self, rc1000_time timeout,
                                          uint8_t* byte) {
  TRY(board_enter(self, file, line));
  if (!byte) return null_pointer("the byte");
  return reported(self, card_await_byte(&self->card, timeout, byte));
}

/* ---- DMA ---- */

static rc1000_status run_dma(rc1000_board* self, uint32_t address, void* data, size_t bytes,
                             bool to_host) {
  rc1000_mapping* mapping = NULL;
  TRY(rc1000_dma_map(self->card.device, data, bytes,
                     to_host ? RC1000_DMA_FROM_DEVICE : RC1000_DMA_TO_DEVICE, &mapping));
  rc1000_status status = dma_link_buffer(&self->card, mapping, 0, address, bytes);
  if (status == RC1000_OK) status = dma_run(&self->card, mapping, to_host);
  const rc1000_status unmapped = rc1000_dma_unmap(mapping);
  return status != RC1000_OK ? status : unmapped;
}

rc1000_status board_transfer(rc1000_board* self, uint32_t address, void* data, size_t bytes,
                             bool to_host) {
  if (bytes == 0) return RC1000_OK;
  const unsigned first = address / RC1000_CARD_BANK_BYTES;
  const unsigned banks = (2U << (address + bytes - 1) / RC1000_CARD_BANK_BYTES) - (1U << first);
  const rc1000_time start = rc1000_now(self->card.node);
  rc1000_status status = rc1000_write32(self->card.board_bar, RC1000_BOARD_BANK_REQUEST, banks);
  if (status == RC1000_OK)
    status = reported(self, card_await_banks(&self->card, self->silence_limit));
  if (status == RC1000_OK) status = run_dma(self, address, data, bytes, to_host);
  const rc1000_status released = card_release_banks(&self->card, banks);
  *(to_host ? &self->times.download : &self->times.upload) += rc1000_now(self->card.node) - start;
  return status != RC1000_OK ? status : released;
}

static rc1000_status check_range(uint32_t address, const void* data, size_t bytes) {
  if (!data && bytes > 0) return null_pointer("the data");
  if (address <= RC1000_CARD_SRAM_BYTES && bytes <= RC1000_CARD_SRAM_BYTES - address)
    return RC1000_OK;
  return rc1000_fail(RC1000_E_ARGUMENT,
                     "%zu bytes at address 0x%x do not fit in the banks, which end at 0x%x", bytes,
                     address, RC1000_CARD_SRAM_BYTES - 1);
}

rc1000_status rc1000_board_upload_at(RC1000_SITE, rc1000_board* self, uint32_t address,
                                     const void* data, size_t bytes) {
  TRY(board_enter(self, file, line));
  TRY(check_range(address, data, bytes));
  for (size_t at = address; at < address + bytes;) {
    const size_t bank = at / RC1000_CARD_BANK_BYTES;
    at = smaller(address + bytes, (bank + 1) * RC1000_CARD_BANK_BYTES);
    const uint32_t end = (uint32_t)(at - bank * RC1000_CARD_BANK_BYTES);
    if (end > self->uploaded_end[bank]) self->uploaded_end[bank] = end;
    if (end > self->recent_end[bank]) self->recent_end[bank] = end;
  }
  return board_transfer(self, address, (void*)data, bytes, false);
}

rc1000_status rc1000_board_download_at(RC1000_SITE, rc1000_board* self, uint32_t address,
                                       void* data, size_t bytes) {
  TRY(board_enter(self, file, line));
  TRY(check_range(address, data, bytes));
  return board_transfer(self, address, data, bytes, true);
}

/* ---- The window ---- */

/* Moves the window to the offset, and returns the offset's place in BAR3. */
static rc1000_status show(rc1000_board* self, uint32_t space, uint32_t offset, uint32_t* place) {
  if (!self->has_window) {
    uint32_t state = 0;
    TRY(rc1000_read32(self->card.board_bar, RC1000_BOARD_FPGA_STATE, &state));
    self->has_window = (state & RC1000_BOARD_FPGA_STATE_HAS_WINDOW) != 0;
    if (!self->has_window) {
      return rc1000_fail(RC1000_E_UNSUPPORTED, "this call needs a bus design, and %s",
                         state & RC1000_BOARD_FPGA_STATE_CONFIGURED
                             ? "the loaded design is a board design or a datapath"
                             : "no design is loaded");
    }
  }
  const uint32_t base = (offset & RC1000_BOARD_WINDOW_BASE_PAGE) | space;
  *place = RC1000_CARD_WINDOW + offset % RC1000_CARD_WINDOW_BYTES;
  if (base == self->window_base) return RC1000_OK;
  /* An error here belongs to an earlier call, and the write still takes effect. */
  self->window_base = base;
  return rc1000_write32(self->card.board_bar, RC1000_BOARD_WINDOW_BASE, base);
}

rc1000_status bridge_read(rc1000_board* self, uint32_t offset, uint32_t* value) {
  TRY(show(self, RC1000_BOARD_WINDOW_BASE_BRIDGE, offset, &offset));
  return rc1000_read32(self->card.board_bar, offset, value);
}

rc1000_status bridge_write(rc1000_board* self, uint32_t offset, uint32_t value) {
  TRY(show(self, RC1000_BOARD_WINDOW_BASE_BRIDGE, offset, &offset));
  return rc1000_write32(self->card.board_bar, offset, value);
}

static rc1000_status prepare_access(rc1000_board* self, unsigned bytes, uint32_t* offset) {
  if (bytes == 0 || *offset % bytes != 0) {
    return rc1000_fail(RC1000_E_ARGUMENT,
                       "the offset 0x%x is not a multiple of %u; offsets count bytes", *offset,
                       bytes);
  }
  if (streams_have_backlog(self)) TRY(streams_serve(self));
  return show(self, 0, *offset, offset);
}

rc1000_status rc1000_board_read_at(RC1000_SITE, unsigned bytes, rc1000_board* self, uint32_t offset,
                                   uint32_t* value) {
  TRY(board_enter(self, file, line));
  TRY(prepare_access(self, bytes, &offset));
  return rc1000_read_at(file, line, bytes, self->card.board_bar, offset, value);
}

rc1000_status rc1000_board_write_at(RC1000_SITE, unsigned bytes, rc1000_board* self,
                                    uint32_t offset, uint32_t value) {
  TRY(board_enter(self, file, line));
  TRY(prepare_access(self, bytes, &offset));
  return rc1000_write_at(file, line, bytes, self->card.board_bar, offset, value);
}

/* ---- Interrupts ---- */

rc1000_status bridge_await(rc1000_board* self, uint32_t conditions, rc1000_time timeout) {
  TRY(bridge_write(self, RC1000_BRIDGE_IRQ_ENABLE, conditions));
  return card_await_design(&self->card, timeout);
}

rc1000_status rc1000_board_wait_irq_at(RC1000_SITE, rc1000_board* self, rc1000_time timeout) {
  TRY(board_enter(self, file, line));
  const rc1000_time start = rc1000_now(self->card.node);
  TRY(directory_read(self));
  if (directory_count(self, 'q') == 0) {
    return rc1000_fail(RC1000_E_UNSUPPORTED,
                       "the design has no interrupt; name an output with `design build --irq`");
  }
  for (;;) {
    const rc1000_time waited = rc1000_now(self->card.node) - start;
    const rc1000_time left =
        timeout == RC1000_FOREVER ? timeout : timeout - smaller(timeout, waited);
    const uint32_t streams = self->streams_are_started ? RC1000_BRIDGE_IRQ_ENABLE_STREAM : 0;
    const rc1000_status status =
        bridge_await(self, RC1000_BRIDGE_IRQ_ENABLE_DESIGN | streams, left);
    if (status != RC1000_OK && status != RC1000_E_TIMEOUT) return status;

    uint32_t pending = 0;
    TRY(bridge_read(self, RC1000_BRIDGE_IRQ_STATUS, &pending));
    if (pending & RC1000_BRIDGE_IRQ_STATUS_DESIGN)
      return bridge_write(self, RC1000_BRIDGE_IRQ_STATUS, RC1000_BRIDGE_IRQ_STATUS_DESIGN);
    if (status == RC1000_E_TIMEOUT || left == 0) {
      return rc1000_timed_out(self->card.node, "the design raised no interrupt within %g us",
                              (double)timeout / RC1000_US);
    }
    if (streams) TRY(streams_serve(self));
  }
}
