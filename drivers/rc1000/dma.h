/* Chained DMA on the card's channel 0, with recovery from aborts, stalls and parity errors. */
#ifndef RC1000_DRIVERS_RC1000_DMA_H
#define RC1000_DRIVERS_RC1000_DMA_H

#include <stdbool.h>

#include "drivers/rc1000/card_state.h"

/* A chain is a list of DMA descriptors (links). It has room for one per SRAM page, plus 16. */
#define DMA_CHAIN_CAPACITY (RC1000_CARD_SRAM_BYTES / RC1000_PAGE_BYTES + 16U)

/* dma_link() appends one descriptor to the chain. dma_link_buffer() appends a descriptor for each
 * segment in a part of a mapped buffer. */
void dma_link(card* board, uint64_t bus_address, size_t sram_offset, size_t bytes);
rc1000_status dma_link_buffer(card* board, rc1000_mapping* mapping, size_t offset,
                              size_t sram_offset, size_t bytes);

/* Runs the chain, which must refer to `mapping`, waits for it to finish, and empties it. The host
 * must own the SRAM banks. Whatever the result, the channel has stopped on return. */
rc1000_status dma_run(card* board, rc1000_mapping* mapping, bool to_host);

/* Aborts the channel, and clears its interrupt and the error bits of the PCI status register. */
rc1000_status dma_stop(card* board);

#endif
