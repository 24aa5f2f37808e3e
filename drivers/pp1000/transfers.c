/* DMA channels. A channel only stores a transfer's arguments, so a program can have any number. */
#include <stdlib.h>

#include "drivers/common/driver.h"
#include "drivers/pp1000/frame.h"
#include "drivers/pp1000/open_card.h"
#include "drivers/rc1000/dma.h"

#define SRAM_BYTES ((unsigned long)RC1000_CARD_SRAM_BYTES)

static rc1000_status set_up(open_card* self, void* buffer, unsigned long offset,
                            unsigned long bytes, int direction, PP1000_CHANNEL* channel) {
  REQUIRE(buffer);
  REQUIRE(channel);
  if (direction != PP1000_PCI2LOCAL && direction != PP1000_LOCAL2PCI) {
    return rc1000_fail(RC1000_E_ARGUMENT,
                       "the direction is PP1000_PCI2LOCAL or PP1000_LOCAL2PCI, not %d", direction);
  }
  if (offset > SRAM_BYTES || bytes > SRAM_BYTES - offset) {
    return rc1000_fail(RC1000_E_ARGUMENT,
                       "%lu bytes from offset 0x%lx pass the end of the card's 8 MiB", bytes,
                       offset);
  }
  transfer* added = malloc(sizeof *added);
  if (!added) return rc1000_fail(RC1000_E_MEMORY, "there is not enough memory for a DMA channel");
  *added = (transfer){self->transfers, new_token(), buffer,
                      offset,          bytes,       direction == PP1000_LOCAL2PCI};
  self->transfers = added;
  *channel = (PP1000_CHANNEL)added->token; /* NOLINT(performance-no-int-to-ptr): not dereferenced */
  return RC1000_OK;
}

/* The buffer is mapped only during the transfer, because programs refill it between transfers. */
static rc1000_status run_transfer(open_card* self, transfer** link) {
  const transfer* what = *link;
  card* board = &self->board;
  rc1000_mapping* mapping = NULL;
  if (what->bytes == 0) return RC1000_OK;
  TRY(rc1000_dma_map(board->device, what->buffer, what->bytes,
                     what->to_host ? RC1000_DMA_FROM_DEVICE : RC1000_DMA_TO_DEVICE, &mapping));
  rc1000_status status = dma_link_buffer(board, mapping, 0, what->offset, what->bytes);
  if (status == RC1000_OK) status = dma_run(board, mapping, what->to_host);
  const rc1000_status unmapped = rc1000_dma_unmap(mapping);
  return status != RC1000_OK ? status : unmapped;
}

static rc1000_status close_channel(open_card* self, transfer** link) {
  (void)self;
  transfer* ended = *link;
  *link = ended->next;
  free(ended);
  return RC1000_OK;
}

static PP1000_STATUS with_channel(const char* function, PP1000_CHANNEL channel,
                                  rc1000_status (*action)(open_card* self, transfer** link)) {
  frame_enter(function);
  for (open_card* self = open_cards; self; self = self->next) {
    for (transfer** link = &self->transfers; *link; link = &(*link)->next) {
      if ((*link)->token == (uintptr_t)channel) return frame_leave(action(self, link));
    }
  }
  rc1000_fail(RC1000_E_ARGUMENT, "the channel is null, or it or its card has been closed");
  return frame_leave_with(PP1000_INVALID_HANDLE);
}

PP1000_STATUS PP1000SetupDMAChannel(PP1000_HANDLE handle, void* buffer, unsigned long offset,
                                    unsigned long bytes, int direction, PP1000_CHANNEL* channel) {
  WITH_CARD(handle, set_up(self, buffer, offset, bytes, direction, channel));
}

PP1000_STATUS PP1000DoDMA(PP1000_CHANNEL channel) {
  return with_channel(__func__, channel, run_transfer);
}

PP1000_STATUS PP1000CloseDMAChannel(PP1000_CHANNEL channel) {
  return with_channel(__func__, channel, close_channel);
}
